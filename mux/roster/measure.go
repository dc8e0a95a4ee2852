package roster

import (
	"path/filepath"
	"strings"

	"github.com/parkmux/parkmux/hooks"
	"github.com/parkmux/parkmux/hooks/mcp"
	"github.com/parkmux/parkmux/mux/text"
	"github.com/parkmux/parkmux/panes/vt"
	"github.com/parkmux/parkmux/procmem"
)

// Measured is a live session and a fresh sample of its processes.
type Measured struct {
	Row *Row
	procmem.Usage
}

// Measure samples the rows that are live.
func Measure(rows []*Row) []Measured {
	var roots []procmem.Process
	var measured []Measured
	for _, row := range rows {
		if !row.State.Stopped() {
			roots, measured = append(roots, row.Process()), append(measured, Measured{Row: row})
		}
	}
	usage := new(procmem.Sampler).Sample(roots, hooks.IsDaemon)
	for i, root := range roots {
		measured[i].Usage = usage[root]
	}
	return measured
}

// Labels says what each of the session's processes is, naming its MCP servers.
// Other arguments are left out, since they can hold secrets.
func (m Measured) Labels() []string {
	record := m.Row.Record
	servers := mcp.Configured(record.ConfigDir, record.Dir, record.Flags)
	labels := make([]string, len(m.Members))
	for i, member := range m.Members {
		label := member.Name
		if len(member.Args) > 1 && !strings.HasPrefix(member.Args[1], "-") && strings.Contains(member.Args[1], "/") {
			label += " " + filepath.Base(member.Args[1]) // the script of an interpreter
		}
		if name := servers.Name(member.Args); name != "" && i > 0 {
			label = text.MCPServer.With(name, label)
		}
		labels[i] = vt.Sanitize(label)
	}
	return labels
}
