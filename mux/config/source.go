package config

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/width"
)

// source is a file's text in two forms, which have the same lines.
type source struct {
	// written is for quoting in errors.
	written []string
	// normalized is for the decoder: each key has a single spelling there.
	normalized string
}

// newSource mends what TOML refuses although it has only one meaning: a
// byte-order mark, lines that end in CR, a no-break space or a full-width
// character before a line's first quote, True, and keys such as Idle-After.
func newSource(data []byte) (source, error) {
	data, _, err := transform.Bytes(utf.BOMOverride(transform.Nop), data)
	if err != nil {
		return source{}, err
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n")
	for i, line := range lines {
		quoted := strings.IndexAny(line, `"'#`)
		if quoted < 0 {
			quoted = len(line)
		}
		lines[i] = strings.ReplaceAll(width.Fold.String(line[:quoted]), "\u00a0", " ") + line[quoted:]
	}
	return source{lines, tokens().ReplaceAllStringFunc(strings.Join(lines, "\n"), normalizeToken)}, nil
}

// tokens matches a quoted key with its "=", a string, a comment or a bare word.
// It is compiled on first use, since most starts have no file to read.
var tokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:"[\w.-]+"|'[\w.-]+')[ \t]*=` +
		`|"""(?s:\\.|.)*?"{3,5}|'''(?s:.)*?'{3,5}|"(?:\\.|[^"\n])*"?|'[^'\n]*'?` +
		`|#.*|\w[\w:+-]*`)
})

// normalizeToken respells keys, True and False. It leaves strings, comments,
// numbers and dates as they are.
func normalizeToken(token string) string {
	if name, assigned := strings.CutSuffix(token, "="); assigned && token[0] != '#' {
		if name = strings.TrimSpace(name); len(name) > 2 && name[0] == name[len(name)-1] {
			return normalize(name[1:len(name)-1]) + "="
		}
	}
	if unicode.IsLetter(rune(token[0])) {
		return normalize(token)
	}
	return token
}

// before returns the lines above one, which counts from 1.
func (s source) before(line int) source {
	end := 0
	for range line - 1 {
		end += strings.IndexByte(s.normalized[end:], '\n') + 1
	}
	return source{s.written[:line-1], s.normalized[:end]}
}

// statement is one line, read as "name = value" or as a table's header. It
// words an error where the decoder gives only the line.
type statement struct {
	// key is in full. It is normalized, and name and value are as written.
	key, name, value string
}

func (s source) statementAt(line int) statement {
	text := s.written[line-1]
	if table, ok := headerOf(text); ok {
		return statement{key: table}
	}
	name, value, _ := strings.Cut(text, "=")
	value, _, _ = strings.Cut(value, "#")
	st := statement{key: keyOf(name), name: strings.TrimSpace(name), value: strings.TrimSpace(value)}
	for above := line - 2; above >= 0; above-- {
		if table, ok := headerOf(s.written[above]); ok {
			st.key = table + "." + st.key
			break
		}
	}
	return st
}

func headerOf(line string) (table string, ok bool) {
	line, ok = strings.CutPrefix(strings.TrimSpace(line), "[")
	table, _, _ = strings.Cut(strings.TrimPrefix(line, "["), "]")
	return keyOf(table), ok
}

func keyOf(written string) string {
	parts := strings.Split(written, ".")
	for i, part := range parts {
		parts[i] = normalize(strings.Trim(part, " \t\"'"))
	}
	return strings.Join(parts, ".")
}
