package api

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// The streaming side is tested on the real Claude Code, in package story.
func TestWholeReplies(t *testing.T) {
	server, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	server.On("costly", Reply{Text: "ok", Usage: Usage{Input: 150000}})
	server.On("busy", Fail(http.StatusServiceUnavailable, "overloaded"))
	turn := func(prompt string) string {
		return `{"tools":[{"name":"Bash"}],"messages":[{"role":"user","content":"` + prompt + `"}]}`
	}

	for _, c := range []struct {
		path, body string
		status     int
		want       string
	}{
		{"", turn("<system-reminder>x</system-reminder> hi"), 200, `"text":"You said: hi"`},
		{"", turn("run: ls"), 200, `"stop_reason":"tool_use"`},
		{"", turn("slow: NaN"), 200, "takes a number"},
		{"", turn("costly"), 200, `"input_tokens":150000`},
		{"", turn("busy"), 503, "overloaded"},
		{"", `{"messages":`, 400, "invalid_request_error"},
		{"/count_tokens", turn("hi"), 200, `"input_tokens":`},
	} {
		response, err := http.Post(server.URL+"/v1/messages"+c.path, "application/json", strings.NewReader(c.body))
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != c.status || !strings.Contains(string(got), c.want) {
			t.Errorf("%s: got %d %s; want %d with %s", c.body, response.StatusCode, got, c.status, c.want)
		}
	}
	if turns := server.Turns(); len(turns) != 5 || turns[0].Prompt != "hi" {
		t.Errorf("turns = %+v", turns)
	}
}
