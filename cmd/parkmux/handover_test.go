package main_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/parkmux/parkmux/cmd/rig/story"
)

func handoverSocket(t *testing.T, world *story.World, id string) string {
	t.Helper()
	var record struct{ Socket string }
	path := world.Box.Path(".local/state/parkmux/sessions/" + id + "/record.json")
	world.Until("the record to name the socket", func() bool {
		data, _ := os.ReadFile(path)
		record.Socket = ""
		_ = json.Unmarshal(data, &record)
		_, err := os.Stat(record.Socket)
		return err == nil
	})
	return record.Socket
}

// handoverRelay stands between the two sides, so that either can be killed
// while a message is on its way. It passes on the messages before that one.
type handoverRelay struct {
	t            *testing.T
	taker, giver *net.UnixConn
}

func (r handoverRelay) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// carry reads one message, calls between, and passes the message on if that says so.
func (r handoverRelay) carry(from, to *net.UnixConn, between func() bool) {
	first, rights := make([]byte, 1), make([]byte, 128)
	_, n, _, _, err := from.ReadMsgUnix(first, rights)
	r.check(err)
	rest, err := bufio.NewReader(from).ReadBytes('\n')
	r.check(err)
	if between() {
		_, _, _ = to.WriteMsgUnix(first, rights[:n], nil)
		_, _ = to.Write(rest)
	}
	if messages, _ := syscall.ParseSocketControlMessage(rights[:n]); len(messages) > 0 {
		fds, _ := syscall.ParseUnixRights(&messages[0])
		for _, fd := range fds {
			_ = syscall.Close(fd)
		}
	}
}

func TestEitherSideMayDieDuringAHandOver(t *testing.T) {
	t.Parallel()
	const request, parcel, ready, verdict = 0, 1, 2, 3
	world := story.New(t)
	host := world.Open()
	live := detachTalk(world, host, "first")
	for round, c := range []struct {
		victim string
		step   int
		// survives means that Claude Code keeps running, in the window that is left.
		survives bool
	}{
		{"taker", request, true}, {"taker", parcel, true}, {"taker", ready, true}, {"taker", verdict, false},
		{"giver", request, false}, {"giver", parcel, true}, {"giver", ready, true}, {"giver", verdict, true},
	} {
		t.Logf("the %s dies at step %d", c.victim, c.step)
		r, socket := handoverRelay{t: t}, handoverSocket(t, world, live.ID)
		var err error
		r.check(os.Rename(socket, socket+"~"))
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
		r.check(err)
		taker := world.Open("wake", "--force", live.ID)
		r.taker, err = listener.AcceptUnix()
		r.check(err)
		r.check(listener.Close())
		r.check(os.Rename(socket+"~", socket))
		r.giver, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
		r.check(err)

		victim, survivor := taker, host
		if c.victim == "giver" {
			victim, survivor = host, taker
		}
		for step := 0; step <= c.step; step++ {
			from, to := r.taker, r.giver
			if step%2 == 1 {
				from, to = to, from
			}
			r.carry(from, to, func() bool {
				if step == c.step {
					r.check(victim.Terminal.Signal(syscall.SIGKILL))
					victim.WaitExit()
				}
				return step < c.step || step != ready // a dead taker cannot be told, and the relay could
			})
		}
		r.check(r.taker.Close())
		r.check(r.giver.Close())

		if host = survivor; !c.survives {
			world.WaitGone(live.PID)
			world.WaitState("interrupted")
			survivor.Terminal.HangUp()
			survivor.WaitExit()
			host = world.Open("wake", live.ID)
		}
		host.WaitPrompt()
		host.Ask(fmt.Sprint("round ", round))
		now := world.WaitState("idle")
		if sessions := world.List(); len(sessions) != 1 || now.ID != live.ID || (now.PID == live.PID) != c.survives {
			t.Fatalf("the session was %+v, and the list is %+v", live, sessions)
		}
		live = now
	}
}

func TestAPaneStaysWithItsHostIfTheVersionsDiffer(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	window := world.Open()
	live := detachTalk(world, window, "first")
	conn, err := net.Dial("unix", handoverSocket(t, world, live.ID))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintln(conn, `{"take":{"formats":[999]}}`)
	var refusal struct{ Error string }
	if err := json.NewDecoder(conn).Decode(&refusal); err != nil || !strings.Contains(refusal.Error, "too different") {
		t.Errorf("refusal = %q, %v", refusal.Error, err)
	}
	window.Ask("still here")
}
