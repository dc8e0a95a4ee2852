package ui

import (
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/text"
)

// MenuItem is a line of a Menu.
type MenuItem struct {
	Line Line
	// Choose follows Enter or a click, and Actions the key of each action.
	Choose  Command
	Actions map[keys.Action]Command
}

// Menu is the rows of a dialog in which one is chosen. They may be replaced while it shows.
type Menu struct {
	Items []MenuItem

	keys    Keys
	actions []keys.Action
}

// NewMenuDialog returns a dialog for a menu, with a button for each action.
func NewMenuDialog(heading string, width int, menu *Menu, k Keys, actions ...keys.Action) *Dialog {
	menu.keys, menu.actions = k, actions
	var buttons []button
	for _, action := range actions {
		buttons = append(buttons, button{key: k.Name(action), label: text.Hint(action), click: DialogClick{action: &action}})
	}
	return newDialog(heading, width, menu, buttons...)
}

func (m *Menu) layout(int) int         { return len(m.Items) }
func (m *Menu) line(row int) Line      { return m.Items[row].Line }
func (m *Menu) choose(row int) Command { return CloseDialog{m.Items[row].Choose} }

func (m *Menu) key(key keys.Key, cursor int) (Command, bool) {
	for _, action := range m.actions {
		if bound, _ := m.keys.Table.Lookup(action.Scope(), key); bound == action {
			return m.act(action, cursor), true
		}
	}
	return nil, false
}

func (m *Menu) act(action keys.Action, row int) Command {
	if row >= len(m.Items) || m.Items[row].Actions[action] == nil {
		return nil
	}
	return CloseDialog{m.Items[row].Actions[action]}
}
