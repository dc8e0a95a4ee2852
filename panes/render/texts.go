package render

// textID names a cluster or a link target in a textTable; 0 is none.
type textID uint32

// textTable gives equal strings equal ids.
type textTable struct {
	ids   map[string]textID
	texts []string
	bytes int // roughly, with the table's own
	inUse int // bytes after the last clean-up
}

const (
	textOverhead = 64
	textSlack    = 256 << 10
)

func (t *textTable) id(text string) textID {
	id, ok := t.ids[text]
	if !ok {
		if t.ids == nil {
			t.ids = map[string]textID{}
		}
		t.texts, t.bytes = append(t.texts, text), t.bytes+len(text)+textOverhead
		id = textID(len(t.texts))
		t.ids[text] = id
	}
	return id
}

// idOfBytes allocates only for a text that is new.
func (t *textTable) idOfBytes(text []byte) textID {
	if id, ok := t.ids[string(text)]; ok {
		return id
	}
	return t.id(string(text))
}

func (t *textTable) text(id textID) string { return t.texts[id-1] }

// dropUnusedTexts rebuilds the table from the cells once it has doubled. That changes all ids.
func (f *Frame) dropUnusedTexts() {
	old := f.texts
	if old.bytes < 2*old.inUse+textSlack {
		return
	}
	f.texts = textTable{}
	for _, cells := range [...][]cell{f.drawn, f.shown} {
		for i, c := range cells {
			if c.link != 0 {
				cells[i].link = f.texts.id(old.text(c.link))
			}
			if c.glyph&cluster != 0 {
				cells[i].glyph = c.glyph&^valueMask | glyph(f.texts.id(old.text(textID(c.glyph&valueMask))))
			}
		}
	}
	f.texts.inUse = f.texts.bytes
}
