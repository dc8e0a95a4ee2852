package window

import (
	"cmp"
	"slices"
	"time"

	"github.com/parkmux/parkmux/mux/host"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/roster"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/mux/ui"
	"github.com/parkmux/parkmux/mux/window/present"
)

// dialogs holds the one dialog that can be open, and fills those that list sessions or keys.
type dialogs struct {
	updates *updates
	keys    ui.Keys
	listing *host.Listing
	totals  memoryTotals

	current *ui.Dialog
}

func (d *dialogs) open(dialog *ui.Dialog) { d.current = dialog }
func (d *dialogs) close()                 { d.current = nil }

func (d *dialogs) openHelp(cols int) { d.open(ui.NewHelp(d.keys, present.Legend(), cols)) }

// openFinder finds any session, live or stopped.
func (d *dialogs) openFinder() {
	live := d.listing.Live()
	d.open(ui.NewFinder(present.Candidates{Rows: slices.Concat(live, d.listing.Stopped(live, true)), Now: time.Now}))
}

// openMemory shows every live session and its processes, freshly measured.
func (d *dialogs) openMemory() {
	menu := &ui.Menu{Items: []ui.MenuItem{{Line: ui.Plain(text.Measuring.String(), ui.Dim)}}}
	d.open(ui.NewMenuDialog(text.MemoryHeading.String(), 72, menu, d.keys, keys.SidebarPark, keys.Restart))

	rows := slices.DeleteFunc(d.listing.Live(), func(row *roster.Row) bool { return row.Shell })
	var labels [][]string
	async(d.updates, func() []roster.Measured {
		measured := roster.Measure(rows)
		slices.SortStableFunc(measured, func(x, y roster.Measured) int { return cmp.Compare(y.Bytes, x.Bytes) })
		for _, m := range measured {
			labels = append(labels, m.Labels())
		}
		return measured
	}, func(measured []roster.Measured) {
		menu.Items = nil
		for i, m := range measured {
			actions := map[keys.Action]ui.Command{keys.SidebarPark: parkByHand(m.Row, nil), keys.Restart: restartRow{m.Row}}
			for _, line := range present.Processes(m, labels[i], d.totals.monitor.History(m.Row.Process())) {
				menu.Items = append(menu.Items, ui.MenuItem{Line: line, Choose: openRow{m.Row}, Actions: actions})
			}
		}
		for _, line := range append([]ui.Line{{}}, d.totals.lines(d.listing.Live())...) {
			menu.Items = append(menu.Items, ui.MenuItem{Line: line})
		}
	})
}

// memoryTotals reads the figures that end the sidebar and the memory dialog.
type memoryTotals struct {
	monitor  *host.Monitor
	pressure *host.Pressure
	prefs    *host.Prefs
}

func (m memoryTotals) lines(live []*roster.Row) []ui.Line {
	totals := present.Totals{Machine: m.monitor.Machine(), Short: m.pressure.Level().Active(), Freed: m.prefs.Get().Freed, Daemon: m.monitor.Daemon()}
	totals.Sessions, totals.SessionsKnown = host.TotalMemory(live)
	return totals.Lines(showMemory{})
}
