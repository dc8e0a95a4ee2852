package main_test

import (
	"bufio"
	"encoding/json"
	"errors"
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

// relayHandOver opens a window that takes a session over through a relay.
func relayHandOver(t *testing.T, world *story.World, id string) (handoverRelay, *story.Window) {
	r, socket := handoverRelay{t: t}, handoverSocket(t, world, id)
	r.check(os.Rename(socket, socket+"~"))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	r.check(err)
	taker := world.Open("wake", "--force", id)
	for r.taker == nil {
		conn, err := listener.AcceptUnix()
		r.check(err)
		raw, err := conn.SyscallConn()
		r.check(err)
		first := make([]byte, len(`{"take"`))
		r.check(raw.Read(func(fd uintptr) bool {
			_, _, err := syscall.Recvfrom(int(fd), first, syscall.MSG_PEEK)
			return !errors.Is(err, syscall.EAGAIN)
		}))
		if string(first) == `{"take"` {
			r.taker = conn
		} else { // the mod, which will call again, or the question whether the window is stalled
			r.check(conn.Close())
		}
	}
	r.check(listener.Close())
	r.check(os.Rename(socket+"~", socket))
	r.giver, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	r.check(err)
	return r, taker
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
		world.Until("the last prompt to have left the stored draft", func() bool {
			_, err := os.Stat(world.Box.Path(safetyFile(live.ID, "draft")))
			return err != nil
		})
		r, taker := relayHandOver(t, world, live.ID)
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
		}
		if !c.survives && survivor == taker { // with nothing left to take, it wakes the session
			safetyAwake(world, taker)
		} else if !c.survives {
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
	fmt.Fprintln(conn, `{"take":{"formats":[1]}}`)
	var refusal struct{ Error string }
	if err := json.NewDecoder(conn).Decode(&refusal); err != nil || !strings.Contains(refusal.Error, "another version") {
		t.Errorf("refusal = %q, %v", refusal.Error, err)
	}
	window.Ask("still here")
}

func TestWhatIsTypedAtEitherSideOfAHandOverArrives(t *testing.T) {
	t.Parallel()
	world := story.New(t)
	giver := world.Open()
	live := detachTalk(world, giver, "first")
	giver.Type("one")
	giver.See("❯ one")
	r, taker := relayHandOver(t, world, live.ID)
	pass := func() bool { return true }
	r.carry(r.taker, r.giver, pass)
	r.carry(r.giver, r.taker, func() bool {
		giver.Type(" two")
		giver.Sync()
		taker.Type(" three\r")
		taker.Sync()
		return true
	})
	r.carry(r.taker, r.giver, pass)
	r.carry(r.giver, r.taker, pass)
	if prompt := lastTurn(t, world, 2).Prompt; prompt != "one two three" {
		t.Errorf("the model got %q", prompt)
	}

	// The mod has found the new window.
	safetyWaitBlockers(world)
	taker.Submit("/park moved")
	if parked := world.WaitState("parked"); parked.Note != "moved" {
		t.Errorf("parked as %+v", parked)
	}
}
