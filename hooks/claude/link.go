package claude

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/parkmux/parkmux/hooks/plugin"
)

// sourcesAgreeIn is longer than the sources of state lag behind each other.
const sourcesAgreeIn = time.Second

// modSeen is what the mod has said of itself.
type modSeen struct {
	Loaded bool `json:"loaded"`
	// Run and Heard are the last event taken, and Orders is how many were given.
	Run    string `json:"run"`
	Heard  int    `json:"heard"`
	Orders int    `json:"orders"`
	// SeesAll is unset for a release whose mods are told of no rewind, and of no change to the prompt but an edit.
	SeesAll    bool   `json:"sees_all"`
	PluginRoot string `json:"plugin_root"`
}

// link is the way to the mod: orders go out on the request that it holds open.
type link struct {
	*modSeen
	// poll answers that request, and is nil while there is none.
	poll    func(body []byte)
	unsent  []plugin.Order
	waiting map[int]func(refusal string)
	// aloneSince is set while only the mod says that the session is busy.
	aloneSince time.Time
}

// order has the mod carry one out, and returns its id. done may be nil, and is not called if the mod never does.
func (l *link) order(order plugin.Order, done func(refusal string)) int {
	if l.waiting == nil {
		l.waiting = map[int]func(string){}
	}
	l.Orders++
	order.ID = l.Orders
	if l.unsent = append(l.unsent, order); done != nil {
		l.waiting[order.ID] = done
	}
	l.flush()
	return order.ID
}

func (l *link) askSnapshot() { l.order(plugin.Order{Kind: plugin.Read}, nil) }

// doubt asks the mod again for as long as no other source bears its state out. What it read may have been out of date.
func (l *link) doubt(alone bool, alarm *alarm) {
	switch {
	case !alone:
		l.aloneSince = time.Time{}
	case l.aloneSince.IsZero():
		l.aloneSince = time.Now()
		alarm.lookIn(sourcesAgreeIn)
	case !alarm.within(sourcesAgreeIn, l.aloneSince) && len(l.unsent) == 0:
		l.aloneSince = time.Time{}
		l.askSnapshot()
	}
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
	*l = link{modSeen: l.modSeen}
}

func encode[T plugin.Reply | plugin.Answer](reply T) []byte {
	body, _ := json.Marshal(reply) // it holds nothing that cannot be encoded
	return body
}
