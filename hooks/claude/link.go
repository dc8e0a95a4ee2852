package claude

import (
	"encoding/json"
	"slices"

	"github.com/parkmux/parkmux/hooks/plugin"
)

// link is the way to the mod: orders go out on the request that it holds open.
type link struct {
	// poll answers that request, and is nil while there is none.
	poll    func(body []byte)
	unsent  []plugin.Order
	waiting map[int]func(refusal string)
}

// give has the mod carry out an order. done is not called if it never does.
func (l *link) give(order plugin.Order, done func(refusal string)) {
	if l.waiting == nil {
		l.waiting = map[int]func(string){}
	}
	l.unsent, l.waiting[order.ID] = append(l.unsent, order), done
	l.flush()
}

// withdraw takes an order back, if it has not left yet.
func (l *link) withdraw(id int) {
	l.unsent = slices.DeleteFunc(l.unsent, func(order plugin.Order) bool { return order.ID == id })
	delete(l.waiting, id)
}

func (l *link) hold(poll func([]byte)) {
	l.answerPoll(nil)
	l.poll = poll
	l.flush()
}

func (l *link) flush() {
	if l.poll != nil && len(l.unsent) > 0 {
		l.answerPoll(l.unsent)
		l.unsent = nil
	}
}

func (l *link) answerPoll(orders []plugin.Order) {
	if l.poll != nil {
		l.poll(encode(plugin.Reply{Orders: orders}))
		l.poll = nil
	}
}

func (l *link) done(id int, refusal string) {
	if done := l.waiting[id]; done != nil {
		delete(l.waiting, id)
		done(refusal)
	}
}

// hangUp sends the mod back to the socket, where whoever has the pane then finds it.
func (l *link) hangUp() {
	l.answerPoll(nil)
	*l = link{}
}

func encode[T plugin.Reply | plugin.Answer](reply T) []byte {
	body, _ := json.Marshal(reply) // it holds nothing that cannot be encoded
	return body
}
