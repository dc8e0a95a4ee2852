// Package api is a scripted Messages API on loopback, so that the real Claude
// Code runs with no account and no network.
//
// Unscripted, it answers "You said: <prompt>", titles a session after its
// first prompt, fills in the schema of a side call, and knows the prompts in
// [Keywords].
package api

import (
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Script answers a request, or returns false to leave it to older scripts and
// the defaults. It may be called from several goroutines at once.
type Script func(Request) (Reply, bool)

// Server is a running API.
type Server struct {
	// URL is the value for ANTHROPIC_BASE_URL.
	URL string

	http     http.Server
	mu       sync.Mutex
	scripts  []Script
	requests []Request
}

// Start serves on a free loopback port until Close.
func Start() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + listener.Addr().String()}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", s.serveMessage)
	routes.HandleFunc("POST /v1/messages/count_tokens", serveTokenCount)
	s.http.Handler = routes
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// Close stops the server and drops the replies under way.
func (s *Server) Close() { _ = s.http.Close() }

// Handle adds a script. The newest is asked first.
func (s *Server) Handle(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts = append(s.scripts, script)
}

// On scripts the turn of every prompt that contains text. The first reply
// answers the prompt, and each further one the result of the next tool call.
// When they run out, the turn ends with "Done: " and the last result.
func (s *Server) On(text string, replies ...Reply) {
	s.Handle(func(r Request) (Reply, bool) {
		if r.Kind != Turn || !strings.Contains(r.Prompt, text) || len(r.Results) >= len(replies) {
			return Reply{}, false
		}
		return replies[len(r.Results)], true
	})
}

// OnTitle scripts the title of every session.
func (s *Server) OnTitle(title string) {
	s.Handle(func(r Request) (Reply, bool) { return Titled(title), r.Kind == Title })
}

// OnSideCall scripts the side calls whose schema contains text, such as the
// name of a field. An empty text matches all.
func (s *Server) OnSideCall(text string, reply Reply) {
	s.Handle(func(r Request) (Reply, bool) {
		return reply, r.Kind == SideCall && len(r.Results) == 0 && strings.Contains(string(r.Schema), text)
	})
}

// Requests returns all requests for a message so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Turns returns the requests that began a turn, without those that only
// report a tool's result.
func (s *Server) Turns() []Request { return s.openings(Turn) }

// SideCalls returns the first request of each side call.
func (s *Server) SideCalls() []Request { return s.openings(SideCall) }

func (s *Server) openings(kind Kind) []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool { return r.Kind != kind || len(r.Results) > 0 })
}

// answer records a request, and returns its reply and its serial number.
func (s *Server) answer(r Request) (Reply, int) {
	s.mu.Lock()
	s.requests = append(s.requests, r)
	serial, scripts := len(s.requests), s.scripts
	s.mu.Unlock()
	for _, script := range slices.Backward(scripts) {
		if reply, ok := script(r); ok {
			return reply, serial
		}
	}
	return defaultReply(r), serial
}
