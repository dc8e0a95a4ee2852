package procmem

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const mib = 1 << 20

// As a child, the test binary takes as many MiB as each line of input says.
func TestMain(m *testing.M) {
	if os.Getenv("PROCMEM_TEST_HOG") == "" {
		os.Exit(m.Run())
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		size, sharing, _ := strings.Cut(lines.Text(), " ")
		flags := syscall.MAP_PRIVATE
		if sharing == "shared" {
			flags = syscall.MAP_SHARED
		}
		block := must(syscall.Mmap(-1, 0, must(strconv.Atoi(size))*mib, syscall.PROT_READ|syscall.PROT_WRITE, flags|syscall.MAP_ANON))
		for i := 0; i < len(block); i += 4096 {
			block[i] = 1
		}
		fmt.Println(os.Getpid())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// script is a shell in a process session of its own, as a pane's child is.
type script struct {
	Process
	t   testing.TB
	dir string
	in  *os.File
	out *os.File
	buf *bufio.Reader
}

// run starts a script, in which "$0" is the test binary as a memory hog.
func run(t testing.TB, text string) *script {
	cmd := exec.Command("/bin/sh", "-c", text, must(os.Executable()))
	cmd.Dir, cmd.Env = t.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "PROCMEM_TEST_HOG=1"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	childIn, in, err := os.Pipe()
	check(t, err)
	out, childOut, err := os.Pipe()
	check(t, err)
	cmd.Stdin, cmd.Stdout = childIn, childOut
	check(t, cmd.Start())
	childIn.Close()
	childOut.Close()
	t.Cleanup(func() {
		// The group's id is safe to use until its leader is reaped.
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		in.Close()
		out.Close()
	})
	return &script{must(Find(cmd.Process.Pid)), t, cmd.Dir, in, out, bufio.NewReader(out)}
}

// nextPID reads a pid that the script prints.
func (s *script) nextPID() int {
	check(s.t, s.out.SetReadDeadline(time.Now().Add(20*time.Second)))
	return must(strconv.Atoi(strings.TrimSpace(must(s.buf.ReadString('\n')))))
}

// next is nextPID for a process that is still running.
func (s *script) next() Process {
	p := must(Find(s.nextPID()))
	s.t.Cleanup(func() { _ = p.Signal(syscall.SIGKILL) })
	return p
}

// take makes the script's hog take more memory, and returns the hog.
func (s *script) take(request string) Process {
	fmt.Fprintln(s.in, request)
	return s.next()
}
