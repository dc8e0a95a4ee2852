// Package plugin is what parkmux loads into Claude Code, a mod and a few command
// hooks, and the messages that those exchange with the pane's socket.
package plugin

import (
	"archive/zip"
	"bytes"
	_ "embed" // for the mod
	"encoding/json"
)

// A running session goes on using these after parkmux has been upgraded, so they never change.
const (
	// ProgramVariable holds the path of parkmux in a pane's environment.
	ProgramVariable = "PARKMUX_BIN"
	// SocketVariable holds the path of the pane's socket.
	SocketVariable = "PARKMUX_SOCKET"
	// CommandsVariable spares the mod a request, so that its commands are there before the first Enter.
	CommandsVariable = "PARKMUX_COMMANDS"
	// HookArgument makes parkmux report the event on its standard input.
	HookArgument = "__hook"
)

// HookCommand is that of every command hook. Whatever becomes of parkmux's binary, it succeeds and is silent.
const HookCommand = `"$` + ProgramVariable + `" ` + HookArgument + ` 2>/dev/null || true`

// ArchiveName is the file that Archive is to be saved as.
const ArchiveName = "parkmux.zip"

//go:embed mod/hooks/register.ts
var mod []byte

// File is one of the plugin's.
type File struct {
	Path string
	Data []byte
}

// Files returns the plugin.
func Files() []File {
	return []File{
		{".claude-plugin/plugin.json", []byte(`{"name":"parkmux","description":"Connects this session to its parkmux pane"}`)},
		{"hooks/hooks.json", hookList()},
		{"hooks/register.ts", mod},
	}
}

// Archive returns the plugin as a zip. Loaded from a folder, it would make
// Claude Code write its type declarations, which costs time and memory.
func Archive() []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	// Writes to memory cannot fail.
	for _, file := range Files() {
		entry, _ := writer.CreateHeader(&zip.FileHeader{Name: file.Path, Method: zip.Store})
		_, _ = entry.Write(file.Data)
	}
	_ = writer.Close()
	return archive.Bytes()
}

func hookList() []byte {
	type command struct {
		Type    string `json:"type"`
		Command string `json:"command"`
	}
	type group struct {
		Matcher string    `json:"matcher,omitzero"`
		Hooks   []command `json:"hooks"`
	}
	relay := []command{{"command", HookCommand}}
	always := []group{{Hooks: relay}}
	list, _ := json.Marshal(struct {
		Modules []string         `json:"modules"`
		Hooks   map[Name][]group `json:"hooks"`
	}{[]string{"./register.ts"}, map[Name][]group{
		PromptSubmit: always, Stop: always, Permission: always, DirectoryAdded: always,
		TimerSet: {{"CronCreate|ScheduleWakeup", relay}},
	}})
	return list
}
