package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

func (s *Server) serveMessage(w http.ResponseWriter, r *http.Request) {
	req, err := readRequest(r)
	if err != nil {
		writeError(w, Error{Status: http.StatusBadRequest, Message: err.Error()})
		return
	}
	reply, serial := s.answer(req)
	// The time keeps ids unique in a conversation that outlives a server.
	id := fmt.Sprintf("%x_%d", time.Now().UnixMicro(), serial)
	m := message{Reply: reply, id: id, model: req.Model}
	m.Usage = cmp.Or(m.Usage, Usage{Input: 100, Output: 10})
	gone := r.Context().Done()
	switch {
	case req.stream && reply.Err == nil:
		m.stream(w, gone)
	case !reply.Gate.wait(gone):
	case reply.Err != nil:
		writeError(w, *reply.Err)
	default:
		writeJSON(w, http.StatusOK, m.whole())
	}
}

func serveTokenCount(w http.ResponseWriter, r *http.Request) {
	const bytesPerToken = 4
	writeJSON(w, http.StatusOK, Fields{"input_tokens": 1 + r.ContentLength/bytesPerToken})
}

func writeError(w http.ResponseWriter, e Error) {
	kind := "api_error"
	if e.Status < http.StatusInternalServerError {
		kind = "invalid_request_error"
	}
	if !e.ResetsAt.IsZero() {
		kind = "rate_limit_error"
		for name, value := range map[string]string{
			"Status": "rejected", "Reset": fmt.Sprint(e.ResetsAt.Unix()), "Representative-Claim": "five_hour", "Overage-Status": "rejected",
		} {
			w.Header().Set("Anthropic-Ratelimit-Unified-"+name, value)
		}
	}
	w.Header().Set("X-Should-Retry", "false")
	writeJSON(w, e.Status, Fields{"type": "error", "error": Fields{"type": kind, "message": e.Message}})
}

func writeJSON(w http.ResponseWriter, status int, body Fields) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// message is a reply on its way out.
type message struct {
	Reply
	id, model string
}

func (m message) header() Fields {
	return Fields{"id": "msg_" + m.id, "type": "message", "role": "assistant", "model": m.model,
		"content": []Fields{}, "stop_reason": nil, "usage": m.Usage}
}

func (m message) stopReason() string {
	if len(m.Calls) > 0 {
		return "tool_use"
	}
	return "end_turn"
}

func (m message) toolUse(i int, input Fields) Fields {
	return Fields{"type": "tool_use", "id": fmt.Sprintf("toolu_%s_%d", m.id, i), "name": m.Calls[i].Name, "input": input}
}

func (m message) whole() Fields {
	blocks := []Fields{}
	if m.Text != "" {
		blocks = append(blocks, Fields{"type": "text", "text": m.Text})
	}
	for i, call := range m.Calls {
		blocks = append(blocks, m.toolUse(i, call.Input))
	}
	body := m.header()
	body["content"], body["stop_reason"] = blocks, m.stopReason()
	return body
}

func (m message) stream(w http.ResponseWriter, gone <-chan struct{}) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(event string, body Fields) {
		body["type"] = event
		data, _ := json.Marshal(body)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, data)
		_ = http.NewResponseController(w).Flush()
	}
	send("message_start", Fields{"message": m.header()})
	index := 0
	if m.Text != "" {
		send("content_block_start", Fields{"index": index, "content_block": Fields{"type": "text", "text": ""}})
		pieces := []string{m.Text}
		if m.Pace > 0 {
			pieces = words(m.Text)
		}
		for _, piece := range pieces {
			select {
			case <-time.After(m.Pace):
			case <-gone:
				return
			}
			send("content_block_delta", Fields{"index": index, "delta": Fields{"type": "text_delta", "text": piece}})
		}
		send("content_block_stop", Fields{"index": index})
		index++
	}
	if !m.Gate.wait(gone) {
		return
	}
	for i, call := range m.Calls {
		input, _ := json.Marshal(call.Input)
		send("content_block_start", Fields{"index": index, "content_block": m.toolUse(i, Fields{})})
		send("content_block_delta", Fields{"index": index, "delta": Fields{"type": "input_json_delta", "partial_json": string(input)}})
		send("content_block_stop", Fields{"index": index})
		index++
	}
	send("message_delta", Fields{"delta": Fields{"stop_reason": m.stopReason()}, "usage": m.Usage})
	send("message_stop", Fields{})
}

// words splits text into pieces that join up to it again.
func words(text string) []string { return strings.SplitAfter(text, " ") }
