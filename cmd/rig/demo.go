package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/parkmux/parkmux/cmd/rig/api"
	"github.com/parkmux/parkmux/cmd/rig/build"
	"github.com/parkmux/parkmux/cmd/rig/pinned"
	"github.com/parkmux/parkmux/cmd/rig/sandbox"
	"github.com/spf13/cobra"
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo [-- ARG...]",
		Short: "Run parkmux over the real Claude Code and a scripted model, in a throwaway home",
		RunE: func(_ *cobra.Command, args []string) error {
			return inSandbox(pinned.Current, func(box *sandbox.Sandbox, server *api.Server) error {
				if err := stageDemo(box, server); err != nil {
					return err
				}
				if len(args) == 0 {
					args = []string{"what can I try here?"}
				}
				defer fmt.Println("That was the demo: its home and its sessions are gone. make run starts parkmux for real.")
				return runHere(box.Command("parkmux", args...))
			})
		},
	}
}

// stageDemo gives the sandbox parkmux, a little code to talk about, an MCP
// server whose memory is worth freeing, and a model that knows its lines.
func stageDemo(box *sandbox.Sandbox, server *api.Server) error {
	parkmux, err := build.Parkmux()
	if err != nil {
		return err
	}
	hog, err := build.Hog()
	if err != nil {
		return err
	}
	client := filepath.Join(box.Dir, "client.go")
	server.Handle(demoScript(client))
	return errors.Join(
		box.Link("parkmux", parkmux),
		box.AddMCPServer("code-index", hog, "-mb=180"),
		box.WriteFile(client, demoClient),
		box.WriteFile(sandbox.ParkmuxConfig, "[park]\nidle_after = \"1m\"\n"),
	)
}

// scene is the model's part when a prompt mentions its topic.
type scene struct {
	topic, title string
	replies      []api.Reply
}

func demoScenes(client string) []scene {
	read := api.Call("Read", api.Fields{"file_path": client})
	return []scene{
		{"retry", "Fix the retry path", []api.Reply{
			saying("I'll start with the client.", read),
			saying("`fetch` retries at once, so an outage gets three requests in a row. It should back off.",
				api.Call("Edit", api.Fields{"file_path": client, "old_string": demoFault, "new_string": demoFix})),
			typed("`fetch` now waits 100 ms after the first failure, and twice as long after each further one.\n\n" +
				"Next I would add a test for the timeout."),
		}},
		{"test", "Plan the client's tests", []api.Reply{read, typed("`client.go` has no tests yet. Three would cover it:\n\n" +
			"1. **Success at once** makes one request.\n2. **Two failures, then success** returns the last response.\n" +
			"3. **Three failures** return the last error.\n\nAn `httptest.Server` that counts requests serves for all of them.")}},
		{"database", "Choose a database", []api.Reply{
			api.Question("Which database should the cache use?", "Postgres", "SQLite"),
			typed("Noted. I'll keep the queries in one file, so that the choice is easy to change."),
		}},
	}
}

func demoScript(client string) api.Script {
	scenes := demoScenes(client)
	return func(r api.Request) (api.Reply, bool) {
		if _, known := api.KeywordReply(r.Prompt); known {
			return api.Reply{}, false
		}
		for _, s := range scenes {
			switch {
			case !strings.Contains(strings.ToLower(r.Prompt), s.topic):
			case r.Kind == api.Title:
				return api.Titled(s.title), true
			case r.Kind == api.Turn && len(r.Results) < len(s.replies):
				return s.replies[len(r.Results)], true
			}
		}
		return typed(demoHelp), r.Kind == api.Turn && len(r.Results) == 0
	}
}

// typed streams text at a model's speed.
func typed(text string) api.Reply { return saying(text, api.Reply{}) }

func saying(text string, reply api.Reply) api.Reply {
	reply.Text, reply.Pace = text, 20*time.Millisecond
	return reply
}

const demoHelp = "This is the real Claude Code, but I am a script. Ask me to **fix the retry path**, " +
	"**plan the tests** or **choose a database**, then type `/park`. " +
	"Ctrl+\\\\ then `c` opens another session, and an idle one is suggested for parking after a minute. I also know these prompts:\n\n```\n" + api.Keywords + "```"

const (
	demoFault = "\t\tlast = err\n"
	demoFix   = demoFault + "\t\ttime.Sleep(100 * time.Millisecond << attempt)\n"

	demoClient = `package app

import (
	"fmt"
	"net/http"
	"time"
)

var client = http.Client{Timeout: 5 * time.Second}

// fetch gets url, trying up to three times.
func fetch(url string) (*http.Response, error) {
	var last error
	for attempt := 0; attempt < 3; attempt++ {
		response, err := client.Get(url)
		if err == nil {
			return response, nil
		}
` + demoFault + `	}
	return nil, fmt.Errorf("fetch %s: %w", url, last)
}
`
)
