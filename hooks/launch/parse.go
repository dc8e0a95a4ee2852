package launch

import (
	"path/filepath"
	"slices"
	"strings"
)

const (
	allowBypass = "--allow-dangerously-skip-permissions"
	bypassMode  = "bypassPermissions"
	// manualMode is what hooks and transcripts say. The flag takes it too,
	// also in releases from before it was shown as "manual".
	manualMode = "default"
)

// Command is what a command line asks of Claude Code.
type Command struct {
	// Direct means that it hosts no interactive local session, so it is to be
	// exec'd as it is. Of the other fields, only those about resuming are then set.
	Direct bool
	// Prompt is set if a first prompt is given.
	Prompt bool

	// Resumes is set if it carries on a conversation: -r, -c, --from-pr or --teleport.
	Resumes bool
	// ResumeID is that conversation's id in lower case, if it is spelled out.
	ResumeID string
	// Continues means that it is the folder's newest conversation.
	Continues bool
	// Fork means that the resumed conversation goes on under a new id.
	Fork bool

	Name     string // -n
	Worktree bool   // -w

	Model  string
	Effort string
	// PermissionMode is spelled as hooks spell it: "default" for manual.
	PermissionMode string
	AddDirs        []string // absolute
	// Settings are the values of --settings: absolute paths or JSON objects.
	// Claude Code uses the last.
	Settings []string

	// Lasting are the flags to repeat on a wake, each one argument: --flag or
	// --flag=value. Permission to bypass is kept, the bypass itself is a mode.
	Lasting []string
}

// option is one use of a flag, with one value at most.
type option struct {
	flag
	value    string
	hasValue bool
}

func (o option) String() string {
	if o.hasValue {
		return o.name + "=" + o.value
	}
	return o.name
}

// Parse reads Claude Code's arguments as Claude Code would. A command line that
// Claude Code will refuse for a missing value is Direct, so that the user gets its error.
func Parse(args []string, program Program) Command {
	p := parser{rest: slices.Clone(args), help: help{program: program}}
	if len(args) > 0 && leadingSubcommand(args[0]) || !p.run() {
		return Command{Direct: true}
	}
	c := Command{Prompt: len(p.operands) > 0 && p.operands[0] != ""}
	for _, o := range p.options {
		if o.role == path || o.role == pathOrJSON && !IsJSON(o.value) {
			o.value = absolute(program.Dir, o.value)
		}
		c.note(o)
		if o.role != once && o.name != "--dangerously-skip-permissions" && strings.HasPrefix(o.name, "--") {
			c.Lasting = append(c.Lasting, o.String())
		}
	}
	if p.direct {
		return Command{Direct: true, Resumes: c.Resumes, ResumeID: c.ResumeID, Continues: c.Continues, Fork: c.Fork}
	}
	if p.has("--dangerously-skip-permissions") {
		c.PermissionMode = bypassMode // It overrides --permission-mode, in any order.
	}
	if c.PermissionMode == bypassMode && !p.has(allowBypass) {
		c.Lasting = append(c.Lasting, allowBypass)
	}
	return c
}

func (c *Command) note(o option) {
	switch o.name {
	case "--resume":
		c.Resumes, c.ResumeID = true, ""
		if isUUID(o.value) {
			c.ResumeID = strings.ToLower(o.value)
		}
	case "--continue":
		c.Resumes, c.Continues = true, true
	case "--from-pr", "--teleport":
		c.Resumes = true
	case "--fork-session":
		c.Fork = true
	case "--name":
		c.Name = o.value
	case "--worktree":
		c.Worktree = true
	case "--model":
		c.Model = o.value
	case "--effort":
		c.Effort = o.value
	case "--permission-mode":
		c.PermissionMode = o.value
		if o.value == "manual" {
			c.PermissionMode = manualMode
		}
	case "--add-dir":
		if o.value != "" {
			c.AddDirs = append(c.AddDirs, o.value)
		}
	case "--settings":
		c.Settings = append(c.Settings, o.value)
	}
}

// parser follows parseOptions of commander.js, which Claude Code uses.
type parser struct {
	rest     []string
	help     help
	options  []option
	operands []string
	// direct is set by a flag that runs a conversation, but not in a pane.
	direct bool
}

// run consumes the arguments, and reports whether they start a session to host.
func (p *parser) run() bool {
	for len(p.rest) > 0 {
		switch arg := p.next(); {
		case arg == "--":
			p.operands, p.rest = append(p.operands, p.rest...), nil
		case !looksLikeFlag(arg):
			p.operands = append(p.operands, arg)
		case !p.takeFlag(arg):
			return false
		}
		if len(p.operands) > 0 && knownSubcommand(p.operands[0]) {
			return false
		}
	}
	return p.direct || len(p.operands) == 0 || !isWord(p.operands[0]) || !p.help.hasSubcommand(p.operands[0])
}

func (p *parser) takeFlag(arg string) (hosted bool) {
	var o option
	if strings.HasPrefix(arg, "--") {
		var name string
		name, o.value, o.hasValue = strings.Cut(arg, "=")
		o.flag = p.describe(name)
	} else if o.flag = knownFlag(arg); o.arity == unknown {
		o.flag = p.describe(arg[:2])
		if tail := arg[2:]; tail != "" && o.arity == boolean {
			p.rest = slices.Insert(p.rest, 0, "-"+tail)
		} else {
			o.value, o.hasValue = tail, tail != ""
		}
	}
	if o.name == "--print" || o.name == "--bg" {
		p.direct = true
		return true
	}
	if o.role == direct {
		return false
	}
	if o.hasValue || o.arity == boolean {
		p.options = append(p.options, o)
		return true
	}
	switch o.arity {
	case required, variadic:
		if len(p.rest) == 0 {
			return false
		}
		o.hasValue = true
	case optional:
		o.hasValue = p.nextIsValue()
	default:
		// Not even the help lists it. A value is one word, a prompt several.
		o.hasValue = p.nextIsValue() && !strings.ContainsAny(p.rest[0], " \n") && !knownSubcommand(p.rest[0])
	}
	if o.hasValue {
		o.value = p.next()
	}
	p.options = append(p.options, o)
	for o.arity == variadic && p.nextIsValue() {
		o.value = p.next()
		p.options = append(p.options, o)
	}
	return true
}

func (p *parser) describe(name string) flag {
	if f := knownFlag(name); f.arity != unknown || p.direct {
		return f
	}
	return p.help.describe(name)
}

func (p *parser) next() string {
	arg := p.rest[0]
	p.rest = p.rest[1:]
	return arg
}

func (p *parser) nextIsValue() bool { return len(p.rest) > 0 && !looksLikeFlag(p.rest[0]) }

func (p *parser) has(name string) bool {
	return slices.ContainsFunc(p.options, func(o option) bool { return o.name == name })
}

func looksLikeFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// IsJSON reports whether the value of a flag is an object, and not the path of one.
func IsJSON(value string) bool { return strings.HasPrefix(strings.TrimSpace(value), "{") }

// isWord reports whether text is spelled like a subcommand.
func isWord(text string) bool {
	return text != "" && text[0] != '-' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

func isUUID(text string) bool {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdefABCDEF", r) {
			return '0'
		}
		return r
	}, text) == "00000000-0000-0000-0000-000000000000"
}

// absolute also expands a leading ~, which a shell leaves alone in --flag=~/path.
func absolute(dir, name string) string {
	if name == "" {
		return ""
	}
	if rest, ok := strings.CutPrefix(name+"/", "~/"); ok {
		return filepath.Join(homeDir(nil), rest)
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	if abs, err := filepath.Abs(name); err == nil {
		return abs
	}
	return name
}

// Arguments returns the arguments in the command line of a running Claude Code.
func Arguments(commandLine []string) []string {
	if len(commandLine) > 1 && filepath.Base(commandLine[0]) == "node" {
		return commandLine[2:]
	}
	return commandLine[min(len(commandLine), 1):]
}
