package state

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/parkmux/parkmux/hooks/plugin"
)

const (
	// StatusCode is the OSC in which Claude Code reports its state.
	StatusCode = 7501
	// StatusQuery is the OSC that must be echoed before it does.
	StatusQuery = "7501;?"

	// maxTasks bounds what a pane's output can make a Tracker hold.
	maxTasks = 256
)

// Report is one OSC 7501: the state of the session, or of a background task.
type Report struct {
	State   string `json:"state"`
	Task    string `json:"task,omitzero"`
	Message string `json:"message,omitzero"`
}

func parseReport(payload string) Report {
	var r Report
	for field := range strings.SplitSeq(payload[:min(len(payload), 4096)], ":") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "state":
			r.State = value
		case "id":
			r.Task = value
		case "msg":
			message, _ := base64.StdEncoding.DecodeString(value)
			r.Message = string(message)
		}
	}
	return r
}

func (r Report) activity() Activity {
	switch r.State {
	case "", "clear":
		return silent
	case "idle", "done", "error":
		return Idle
	case "working":
		return Working
	case "blocked":
		return Blocked
	}
	return Unknown
}

// Status takes the payload of an OSC 7501.
func (t *Tracker) Status(payload string) {
	r := parseReport(payload)
	switch {
	case r.State == "":
	case r.Task != "":
		t.Reports = slices.DeleteFunc(t.Reports, func(old Report) bool { return old.Task == r.Task })
		if activity := r.activity(); activity == silent || activity == Idle {
			t.Tasks = slices.DeleteFunc(t.Tasks, func(task plugin.Task) bool { return task.ID == r.Task })
		} else if len(t.Reports) < maxTasks {
			t.Reports = append(t.Reports, r)
		}
	case r.State == "clear":
		t.Root, t.Reports = Report{}, nil
	default:
		t.Root = r
	}
}
