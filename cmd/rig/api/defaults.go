package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Keywords describes the prompts that need no script.
const Keywords = `run: CMD         run CMD with the Bash tool
background: CMD  start CMD as a background shell
slow: N          stream a reply for N seconds, ending in "Finished."
timer            schedule a prompt for New Year's Day
error            fail with an API error
limit            reach a subscription's usage limit for an hour
teammate         start a teammate, where agent teams are on; "teammate: PROMPT" gives it a prompt
question         ask the user to choose
subagent         start a subagent; "subagent: PROMPT" gives it a prompt
`

func defaultReply(r Request) Reply {
	switch {
	case r.Kind == Title:
		return Titled(titleFrom(r.Prompt))
	case len(r.Results) > 0:
		line, _, _ := strings.Cut(r.Results[len(r.Results)-1].Text, "\n")
		return Say("Done: " + line)
	case r.Kind == SideCall:
		var s schema
		_ = json.Unmarshal(r.Schema, &s) // A schema of another shape gets an empty object.
		return Structured(s.sampleFields())
	case r.Kind == Turn:
		if reply, ok := KeywordReply(r.Prompt); ok {
			return reply
		}
	}
	return Say("You said: " + r.Prompt)
}

// KeywordReply returns the reply to a prompt that is among the Keywords.
func KeywordReply(prompt string) (Reply, bool) {
	keyword, argument, _ := strings.Cut(prompt, ": ")
	switch keyword {
	case "run":
		return Bash(argument), argument != ""
	case "background":
		return Background(argument), argument != ""
	case "slow":
		seconds, err := strconv.ParseFloat(argument, 64)
		if err != nil || !(seconds > 0 && seconds <= time.Hour.Seconds()) {
			return Say("slow: takes a number of seconds, up to an hour."), true
		}
		var text strings.Builder
		for step := 1; step <= int(seconds*4); step++ {
			fmt.Fprintf(&text, "Step %d is under way.\n", step)
		}
		return Slow(text.String()+"Finished.", time.Duration(seconds*float64(time.Second))), true
	case "timer":
		return Timer("7 9 1 1 *", "check the build"), true
	case "error":
		return Fail(http.StatusUnprocessableEntity, "scripted failure"), true
	case "limit":
		return UsageLimit(time.Now().Add(time.Hour)), true
	case "teammate":
		return Call("Agent", Fields{"description": "Help out", "prompt": cmp.Or(argument, "stand by"), "name": "helper", "team_name": "crew"}), true
	case "question":
		return Question("Which database should we use?", "Postgres", "SQLite"), true
	case "subagent":
		return Subagent(cmp.Or(argument, "slow: 3")), true
	}
	return Reply{}, false
}

// titleFrom takes the first words of the prompt, which the request wraps in a tag.
func titleFrom(prompt string) string {
	if _, inner, ok := strings.Cut(prompt, "<session>"); ok {
		prompt, _, _ = strings.Cut(inner, "</session>")
	}
	first := strings.Fields(prompt)
	return strings.Join(first[:min(len(first), 6)], " ")
}

// schema is the part of JSON Schema that side calls use.
type schema struct {
	Type       string
	Enum       []json.RawMessage
	Properties map[string]schema
}

func (s schema) sampleFields() Fields {
	fields := Fields{}
	for name, property := range s.Properties {
		switch {
		case len(property.Enum) > 0:
			fields[name] = property.Enum[0]
		case property.Type == "object":
			fields[name] = property.sampleFields()
		case property.Type == "array":
			fields[name] = []string{}
		case property.Type == "boolean":
			fields[name] = false
		case property.Type == "integer", property.Type == "number":
			fields[name] = 1
		default:
			fields[name] = SampleText(name)
		}
	}
	return fields
}

// SampleText is what an unscripted side call answers for a string field.
func SampleText(field string) string {
	switch field {
	case "name":
		return "retry-path"
	case "doing":
		return "Fixing the retry path in client.go"
	case "next":
		return "Add a test for the timeout"
	case "open":
		return "none"
	default:
		return "Sample " + strings.ReplaceAll(field, "_", " ")
	}
}
