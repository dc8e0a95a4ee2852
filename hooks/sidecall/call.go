// Package sidecall asks a model about a conversation, through the user's own
// `claude` and with no tools, hooks, servers or saved session.
//
// A call blocks for seconds. The caller sees to it that they run one at a time.
package sidecall

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/parkmux/parkmux/hooks/launch"
)

const (
	defaultTimeout = time.Minute
	// maxOutput leaves room for the whole exchange, which the verbose setting prints.
	maxOutput    = 512 << 10
	detailLength = 200
	// maxFieldSize tells an answer that needs trimming from one that ran away.
	maxFieldSize = 4000

	statusUnauthorized = 401
)

// Reason is why a call gave no answer. The values are stored, so they never change.
type Reason string

const (
	NotStarted Reason = "not_started" // Claude Code could not be run, or gave up before asking
	APIError   Reason = "api_error"   // offline, or the API refused
	LoggedOut  Reason = "logged_out"
	TimedOut   Reason = "timed_out"
	Nonsense   Reason = "nonsense"
	TooLong    Reason = "too_long"
)

// Error is a failed call.
type Error struct {
	Reason Reason
	// Detail is what Claude Code said, as one short line. It may be empty.
	Detail string
}

func (e *Error) Error() string {
	return strings.TrimSuffix("side call: "+string(e.Reason)+": "+e.Detail, ": ")
}

// Caller is the account to call with. Its methods give an *Error, or the
// context's error if that was cancelled.
type Caller struct {
	Claude string // the program's path
	Model  string
	// Env, Dir and Flags are the session's: each may choose the account.
	Env   []string
	Dir   string
	Flags []string
	// Timeout is a minute if left zero.
	Timeout time.Duration
}

// ask returns the fields of the model's answer. All are strings and required.
func (c Caller) ask(ctx context.Context, task, digest string, fields ...string) (map[string]string, error) {
	limited, stop := context.WithTimeout(ctx, cmp.Or(c.Timeout, defaultTimeout))
	defer stop()
	stdout, stderr := capped{onFull: stop}, capped{onFull: stop}
	cmd := exec.CommandContext(limited, c.Claude, slices.Concat(launch.AccountFlags(c.Flags), []string{
		"--print", "--safe-mode", "--tools=", "--no-session-persistence", "--max-turns=3",
		"--model=" + c.Model, "--effort=low", "--permission-mode=dontAsk", "--output-format=json",
		"--system-prompt=" + dataRule + task, "--json-schema=" + schema(fields),
	})...)
	cmd.Env, cmd.Dir = environ(c.Env), c.Dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(asData(digest)), &stdout, &stderr
	cmd.SysProcAttr = detached()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second

	// The signal that detached asks for comes when the starting thread ends.
	runtime.LockOSThread()
	runErr := cmd.Run()
	runtime.UnlockOSThread()

	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stdout.full || stderr.full:
		return nil, &Error{Reason: TooLong}
	case runErr != nil && limited.Err() != nil:
		return nil, &Error{Reason: TimedOut}
	}
	result, ok := parseResult(stdout.data)
	if !ok && runErr != nil {
		return nil, &Error{NotStarted, cmp.Or(Line(string(stderr.data), detailLength), Line(runErr.Error(), detailLength))}
	}
	return result.answer()
}

func environ(session []string) []string {
	env := slices.DeleteFunc(launch.Environ(session), func(entry string) bool { return strings.HasPrefix(entry, "PARKMUX_") })
	return append(env,
		// Otherwise an @path in the digest would send that file along.
		"CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
		// The default of ten would hide being offline behind the time limit.
		"CLAUDE_CODE_MAX_RETRIES=1",
	)
}

func schema(fields []string) string {
	var properties []string
	for _, field := range fields {
		properties = append(properties, `"`+field+`":{"type":"string"}`)
	}
	return `{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":["` + strings.Join(fields, `","`) + `"]}`
}

// capped keeps output up to maxOutput.
type capped struct {
	data   []byte
	full   bool
	onFull func()
}

func (c *capped) Write(p []byte) (int, error) {
	if len(c.data)+len(p) > maxOutput {
		c.full = true
		c.onFull()
		return 0, errors.New("too much output")
	}
	c.data = append(c.data, p...)
	return len(p), nil
}

// result is the last message of --output-format=json.
type result struct {
	Type    string          `json:"type"`
	Subtype string          `json:"subtype"`
	IsError bool            `json:"is_error"`
	Status  int             `json:"api_error_status"`
	Text    string          `json:"result"`
	Output  json.RawMessage `json:"structured_output"`
}

// parseResult reads the last line, since a wrapper script may print before it.
func parseResult(output []byte) (result, bool) {
	output = bytes.TrimSpace(output)
	output = output[bytes.LastIndexByte(output, '\n')+1:]
	var all []json.RawMessage
	if json.Unmarshal(output, &all) == nil && len(all) > 0 {
		output = all[len(all)-1] // The verbose setting is on.
	}
	var r result
	err := json.Unmarshal(output, &r)
	return r, err == nil && r.Type == "result"
}

func (r result) answer() (map[string]string, error) {
	if r.IsError && !strings.HasPrefix(r.Subtype, "error_max_") {
		reason := APIError
		if r.Status == statusUnauthorized || strings.Contains(r.Text, "/login") {
			reason = LoggedOut
		}
		return nil, &Error{reason, Line(r.Text, detailLength)}
	}
	var fields map[string]string
	_ = json.Unmarshal(r.Output, &fields) // Callers refuse a field that is not text, as an empty one.
	for _, text := range fields {
		if len(text) > maxFieldSize {
			return nil, &Error{Reason: TooLong}
		}
	}
	return fields, nil
}
