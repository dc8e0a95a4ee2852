package text

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/parkmux/parkmux/mux/config"
	"github.com/parkmux/parkmux/mux/keys"
	"github.com/parkmux/parkmux/mux/policy"
)

// source is the product's code, without its tests.
type source struct {
	positions *token.FileSet
	catalogue []*ast.File
	callers   []*ast.File
}

func readSource(t *testing.T) source {
	t.Helper()
	s := source{positions: token.NewFileSet()}
	for _, root := range []string{"../../mux", "../../cmd/parkmux"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(s.positions, path, nil, parser.SkipObjectResolution)
			if err == nil && file.Name.Name == "text" {
				s.catalogue = append(s.catalogue, file)
			} else {
				s.callers = append(s.callers, file)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func nodes[T ast.Node](files []*ast.File) (found []T) {
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if match, ok := node.(T); ok {
				found = append(found, match)
			}
		}
	}
	return found
}

func isNamed(expr ast.Expr, names ...string) bool {
	name, ok := expr.(*ast.Ident)
	return ok && slices.Contains(names, name.Name)
}

// wordings returns a message's texts, with the Chinese one last, or nil for anything else.
func wordings(expr ast.Expr) (texts []string) {
	literal, ok := expr.(*ast.CompositeLit)
	if !ok || literal.Type != nil && !isNamed(literal.Type, "Message", "Plural") {
		return nil
	}
	for _, element := range literal.Elts {
		if field, ok := element.(*ast.KeyValueExpr); ok {
			element = field.Value
		}
		if quoted, ok := element.(*ast.BasicLit); ok && quoted.Kind == token.STRING {
			text, _ := strconv.Unquote(quoted.Value)
			texts = append(texts, text)
		}
	}
	return texts
}

var verb = regexp.MustCompile(`%(?:\[(\d)\])?[-+# 0-9.]*([a-z%]|)`)

// arguments returns the verb that a format has for each argument.
func arguments(format string) map[int]string {
	verbs, next := map[int]string{}, 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[1] != "" {
			next, _ = strconv.Atoi(match[1])
		}
		if match[2] != "%" && match[2] != "" {
			verbs[next] = match[2]
			next++
		}
	}
	return verbs
}

func TestEveryMessageHasBothLanguages(t *testing.T) {
	s, count := readSource(t), 0
	sameInBoth := []string{"%s", "Shell"}
	for _, literal := range nodes[*ast.CompositeLit](s.catalogue) {
		texts := wordings(literal)
		if texts == nil {
			continue
		}
		count++
		at, want := s.positions.Position(literal.Pos()), 2
		if isNamed(literal.Type, "Plural") {
			want = 3
		}
		if len(texts) != want || slices.Contains(texts, "") {
			t.Errorf("%s: a language is missing from %q", at, texts)
			continue
		}
		english, chinese := texts[want-2], texts[want-1]
		if !strings.ContainsFunc(chinese, func(r rune) bool { return r >= '、' }) && !slices.Contains(sameInBoth, chinese) {
			t.Errorf("%s: %q is not translated", at, chinese)
		}
		if strings.ContainsFunc(english, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			t.Errorf("%s: %q is not English", at, english)
		}
		for _, text := range texts {
			if !maps.Equal(arguments(text), arguments(english)) || strings.Count(text, "\t") != strings.Count(english, "\t") {
				t.Errorf("%s: %q and %q differ in their verbs or columns", at, english, text)
			}
		}
	}
	if count < 300 {
		t.Errorf("only %d messages were found", count)
	}
}

func TestEveryMessageIsUsedWithItsArguments(t *testing.T) {
	s := readSource(t)
	takes, uses := map[string]int{}, map[string]int{}
	for _, spec := range nodes[*ast.ValueSpec](s.catalogue) {
		for i, value := range spec.Values {
			if texts := wordings(value); texts != nil {
				takes[spec.Names[i].Name] = len(arguments(texts[0]))
			}
		}
	}
	nameOf := func(expr ast.Expr) string {
		if selector, ok := expr.(*ast.SelectorExpr); ok && isNamed(selector.X, "text") {
			return selector.Sel.Name
		}
		return ""
	}
	for _, name := range nodes[*ast.Ident](s.catalogue) {
		uses[name.Name]++
	}
	for _, selector := range nodes[*ast.SelectorExpr](s.callers) {
		uses[nameOf(selector)]++
	}
	for name := range takes {
		if uses[name] < 2 { // its declaration is one
			t.Errorf("%s is never used", name)
		}
	}
	for _, call := range nodes[*ast.CallExpr](s.callers) {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if want, known := takes[nameOf(method.X)]; known && len(call.Args) != want {
			t.Errorf("%s: %s takes %d arguments, not %d", s.positions.Position(call.Pos()), nameOf(method.X), want, len(call.Args))
		}
	}
}

func TestEveryActionStateAndSettingHasWords(t *testing.T) {
	t.Cleanup(func() { Choose(config.English) })
	for _, language := range []config.Language{config.English, config.TraditionalChinese} {
		Choose(language)
		for _, scope := range keys.Scopes() {
			for _, action := range keys.Actions(scope) {
				if Action(action) == "" || Hint(action) == "" {
					t.Errorf("%v has no meaning in %v", action, language)
				}
			}
		}
		for state := policy.Unknown; state <= policy.Interrupted; state++ {
			if State(state) == "" {
				t.Errorf("%v has no name in %v", state, language)
			}
		}
		for want := config.WantProgram; want <= config.WantTable; want++ {
			if Form(want, nil) == "" {
				t.Errorf("form %d has no words in %v", want, language)
			}
		}
	}
}
