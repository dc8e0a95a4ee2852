package secret

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/parkmux/parkmux/hooks/launch"
)

const secretName = `(?:token|secret|pass(?:w(?:or)?d|phrase)?|pwd|(?:api|access|private|secret|license)[-_]?key|[-_?&]key|[-_]pat|auth(?:orization)?|credentials?)`

var (
	// credential matches what is one wherever it stands: a known kind of token, or a password in a URL.
	credential = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:[sprg]s?k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)[\w-]{6,}|(?i:\b(?:bearer|basic) +[\w.+/=-]*[\d=])|://[^/\s]+@|://[^/\s:]+:[^\s@]*[^\d\s/][^\s@/]*@|\w:\S+@(?:tcp|unix)\(|PRIVATE KEY`)
	})
	// assignment matches a value that is given to something with a secret's name, in any text.
	assignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)` + secretName + `["']?=["']?[^\s$"']|://\S+(?:\?\S|[0-9a-f]{8}-[0-9a-f]{4}-)`)
	})
	// argument matches the other ways in which a command is given one.
	argument = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)` + secretName + `["']?(?::\s*|\s+)["']?[^\s$"']|(?:^|[\s=])(?:-[uhe]|--user|--header|--env)[\s=]+["']?[\w-]+[:=]\s*[^\s$]`)
	})
	// labelled matches one that a permission rule or a prompt spells out. Those also name commands, such as "gh secret set".
	labelled = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)` + secretName + `\\?["']?: +[^\s$]*\d|--[\w-]*` + secretName + ` +[^\s$*:)-]`)
	})
	longWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9]{20,}`) })
)

// Shows reports whether a text has something in it that has the shape of a credential.
func Shows(text string) bool {
	for word := range strings.FieldsSeq(text) {
		isRandom := func(run string) bool { return strings.ContainsFunc(run, unicode.IsDigit) }
		if _, address, isURL := strings.Cut(word, "://"); isURL && slices.ContainsFunc(strings.Split(address, "/")[1:], isToken) {
			return true
		}
		if !strings.ContainsAny(word[:1], "/~.") && slices.ContainsFunc(longWord().FindAllString(word, -1), isRandom) {
			return true
		}
	}
	return credential().MatchString(text)
}

// isToken reports whether a part of a URL's path is long, and mixes digits with both cases.
func isToken(part string) bool {
	return len(part) >= 24 && strings.ContainsFunc(part, unicode.IsDigit) && part != strings.ToLower(part) && part != strings.ToUpper(part)
}

func spellsOut(text string) bool {
	return assignment().MatchString(text) || labelled().MatchString(text)
}

// prune returns a flag without its secrets, or "" if nothing is left of it, and names what has gone.
func prune(flag string) (pruned string, names []string) {
	name, value, _ := strings.Cut(flag, "=")
	if !launch.IsJSON(value) {
		isPath := filepath.IsAbs(value) && !strings.Contains(name, "prompt") || strings.HasSuffix(name, "-file")
		if !isPath && len(value) > 8 && (Shows(value) || spellsOut(value)) || strings.HasSuffix(name, "-key") {
			return "", []string{name}
		}
		return flag, nil
	}
	var top object
	if json.Unmarshal([]byte(value), &top) != nil {
		return "", []string{name}
	}
	if names = top.prune(); len(names) == 0 {
		return flag, nil
	}
	for i := range names {
		names[i] = name + " " + names[i]
	}
	return name + "=" + string(top.encode()), names
}

type object map[string]json.RawMessage

func (o object) encode() json.RawMessage {
	text, _ := json.Marshal(o) // it has been decoded
	return text
}

// prune removes each entry that has a secret anywhere in it, since half a hook or a server is of no use.
// Variables, headers and servers go one by one.
func (o object) prune() (names []string) {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		var inner object
		var removed []string
		switch isObject := json.Unmarshal(o[key], &inner) == nil; {
		case isObject && (key == "env" || key == "headers"):
			removed = inner.pruneVariables()
		case isObject && key == "mcpServers":
			removed = inner.pruneServers()
		case key == "permissions" || key == "sandbox":
			if rules := string(o[key]); credential().MatchString(rules) || spellsOut(rules) {
				delete(o, key)
				names = append(names, key)
			}
		case holdsSecret(key, o[key]):
			delete(o, key)
			names = append(names, key)
		}
		if len(removed) > 0 {
			o[key], names = inner.encode(), append(names, removed...)
		}
	}
	return names
}

func (o object) pruneServers() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		var server object
		_ = json.Unmarshal(o[name], &server) // what is no object has no secret
		fields := len(server)
		switch removed := server.prune(); {
		case len(server) < fields:
			delete(o, name)
			names = append(names, name)
		case len(removed) > 0:
			o[name], names = server.encode(), append(names, removed...)
		}
	}
	return names
}

// pruneVariables keeps only what is plainly harmless, since a password can look like anything.
func (o object) pruneVariables() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		value := strings.Trim(string(o[name]), `"`)
		isSwitch := slices.Contains([]string{"", "0", "1", "true", "false"}, value)
		isReference := strings.HasPrefix(strings.TrimPrefix(value, "Bearer "), "${") && strings.Index(value, "}") == len(value)-1 && !strings.Contains(value, ":-")
		endsIn := func(suffixes ...string) bool {
			return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
		}
		isSetting := endsIn("_MODEL", "_REGION", "_PROFILE", "NODE_ENV", "APP_ENV", "RAILS_ENV") ||
			endsIn("_MS", "_TIMEOUT", "_TOKENS") && strings.Trim(value, "0123456789") == ""
		if !isSwitch && !isReference && (!isSetting || Shows(value)) {
			delete(o, name)
			names = append(names, name)
		}
	}
	return names
}

func holdsSecret(key string, value json.RawMessage) bool {
	var (
		inner object
		words []string
		items []json.RawMessage
		text  string
	)
	switch {
	case json.Unmarshal(value, &inner) == nil:
		return len(inner.prune()) > 0 || (key == "env" || key == "headers") && len(inner.pruneVariables()) > 0
	case json.Unmarshal(value, &words) == nil:
		text = strings.Join(words, " ")
	case json.Unmarshal(value, &items) == nil:
		return slices.ContainsFunc(items, func(item json.RawMessage) bool { return holdsSecret(key, item) })
	case json.Unmarshal(value, &text) != nil:
		return false
	}
	text, isProse := key+"="+text, key == "prompt" || key == "description"
	if strings.HasSuffix(key, "Helper") { // a command with arguments may be the key itself
		return strings.Contains(strings.TrimSpace(text), " ")
	}
	return Shows(strings.TrimPrefix(text, key+"=")) || assignment().MatchString(text) || !isProse && argument().MatchString(text)
}
