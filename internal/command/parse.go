package command

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agent-attach/internal/fault"
)

// Parsed is a command line, read.
type Parsed struct {
	Step
	// Help says that help was asked for: about Command, which may then be empty or a family.
	Help bool
}

// Parse reads the words of a command line. Options may stand anywhere, and the
// word in a TEXT position is text whatever it looks like. piped says that
// standard input is redirected. Even with an error, Values has the options seen.
func (t Table) Parse(words []string, piped bool) (Parsed, error) {
	p := parser{Parsed: Parsed{Step: Step{Values: Values{}}}, piped: piped}
	rest, err := p.name(t, words)
	if err != nil || p.Help {
		return p.Parsed, err
	}
	literal := p
	literal.Values, literal.literal = maps.Clone(p.Values), true
	if err = literal.arguments(t, rest); err != nil && literal.guessed {
		// As in `type --delay 50 hello`, which has no reading with "--delay" as the text.
		if p.arguments(t, rest) == nil {
			return p.Parsed, p.addressApp()
		}
	}
	return literal.Parsed, cmp.Or(err, literal.addressApp())
}

func (p *parser) addressApp() error {
	if p.app == nil || p.Help {
		return nil
	}
	return p.Values.SetApp(*p.app)
}

type parser struct {
	Parsed
	command *Command
	app     *string // the value of the global --app
	piped   bool
	literal bool // take the word in a TEXT position for text even if it looks like an option
	guessed bool // that happened
}

// name reads up to the end of the command's name, and returns the words after it.
func (p *parser) name(t Table, words []string) ([]string, error) {
	early := slices.Concat(GlobalOptions(), actionOptions(), textSources())
	for len(words) > 0 && p.command == nil {
		var err error
		word := words[0]
		switch {
		case word == "--version" && p.Command == "":
			word = "version"
		case word == "help" && p.Command == "":
			p.Help, words = true, words[1:]
			continue
		case isOption(word):
			if words, err = p.option(early, words); err != nil {
				return nil, err
			}
			continue
		}
		p.Command, words = strings.TrimSpace(p.Command+" "+strings.ToLower(word)), words[1:]
		if len(words) > 0 && t.Find(p.Command+" "+words[0]) != nil {
			continue // such as "tab switch", even if there is also a "tab"
		}
		if p.command = t.Find(p.Command); p.command == nil && len(t.Family(p.Command)) == 0 {
			return nil, t.unknown(p.Command)
		}
	}
	if p.command == nil && p.Command != "" && !p.Help {
		return nil, t.unknown(p.Command)
	}
	p.Help = p.Help || p.command == nil
	return words, nil
}

func (p *parser) arguments(t Table, words []string) error {
	c := p.command
	options := slices.Concat(c.OwnOptions(), GlobalOptions())
	var failure error
	for next, ended := 0, false; len(words) > 0; {
		word := words[0]
		switch isText := p.literal && p.awaitsText(next, word); {
		case isText:
			p.guessed = p.guessed || isOption(word) || word == "--"
		case ended:
		case word == "--":
			ended, words = true, words[1:]
			continue
		case isOption(word):
			rest, err := p.option(options, words)
			failure, words = cmp.Or(failure, err), rest
			continue
		}
		if words = words[1:]; next >= len(c.Args) {
			failure = cmp.Or(failure, c.surplus(word))
			continue
		}
		arg := c.Args[next]
		if p.Values[arg.Name] = append(slices.Clip(p.Values[arg.Name]), word); !arg.Repeated {
			next++
		}
	}
	if p.Help {
		return nil
	}
	return cmp.Or(failure, t.Check(p.Step))
}

func (c *Command) surplus(word string) error {
	if c.takesText() { // which may be a password
		return c.misuse("%s got more arguments than it takes; text with spaces needs quotes", c.Name)
	}
	return c.misuse("%s does not take the argument %q; a locator with spaces needs quotes", c.Name, word)
}

func (c *Command) takesText() bool {
	return slices.ContainsFunc(c.Args, func(arg Param) bool { return arg.Type == Text })
}

func (p *parser) awaitsText(next int, word string) bool {
	args := p.command.Args
	if next >= len(args) || args[next].Type != Text || len(p.Values[args[next].Name]) > 0 || len(p.command.textSourcesIn(p.Values)) > 0 {
		return false
	}
	// As in `expect @e1 visible --json`, which is whole without a text.
	if args[next].Optional && p.command.checkArgs(p.Values) == nil {
		return false
	}
	// Without a locator there is no earlier place for --stdin, so there it is the option if something is piped in.
	return next > 0 || word != "--stdin" || !p.piped
}

// isOption is false for negative numbers, "-" and most prose that starts with a dash.
func isOption(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	bare := strings.TrimPrefix(strings.TrimPrefix(name, "-"), "-")
	return bare != name && bare != "" && bare[0] >= 'A' && strings.Trim(strings.ToLower(bare), "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// option reads the option that words starts with, and returns the words after it.
func (p *parser) option(known []Param, words []string) ([]string, error) {
	word, value, attached := strings.Cut(words[0], "=")
	if words = words[1:]; word == "--help" || word == "-h" {
		p.Help = true
		return words, nil
	}
	at := slices.IndexFunc(known, func(o Param) bool { return word == "--"+o.Name || word == "-"+o.Short })
	switch {
	case at < 0 && p.command != nil:
		return words, p.command.unknownOption(word)
	case at < 0:
		return words, fault.New(fault.Usage, "%s is not a global option", word).WithHint("a command's own options go after its name")
	case attached:
	case known[at].Type == Switch:
		value = "true"
	case len(words) == 0:
		return words, fault.New(fault.Usage, "%s needs a value: %s", word, known[at].Placeholder())
	default:
		value, words = words[0], words[1:]
	}
	// A later one wins, so that a wrapper script's options can be overridden.
	switch option := known[at]; {
	case slices.Contains(option.Env, appVariable):
		p.app = &value
	case option.Repeated:
		p.Values[option.Name] = append(slices.Clip(p.Values[option.Name]), value)
	default:
		p.Values[option.Name] = []string{value}
	}
	return words, nil
}

func (c *Command) unknownOption(word string) error {
	var names []string
	for _, option := range slices.Concat(c.OwnOptions(), GlobalOptions()) {
		names = append(names, "--"+option.Name)
	}
	err := fault.New(fault.Usage, "%s has no option %s", c.Name, word).WithHint("agent-attach help %s", c.Name)
	if near := nearest(word, names); near != "" {
		return err.WithHint("did you mean %s? See: agent-attach help %s", near, c.Name)
	}
	return err
}

func (t Table) unknown(name string) error {
	first, _, _ := strings.Cut(name, " ")
	var names []string
	if family := t.Family(first); len(family) > 0 {
		for _, c := range family {
			names = append(names, strings.TrimPrefix(c.Name, first+" "))
		}
		return fault.New(fault.Usage, "%s must be followed by one of: %s", first, strings.Join(names, ", ")).WithHint("agent-attach help %s", first)
	}
	err := fault.New(fault.Usage, "there is no command %q", name).WithHint("agent-attach help")
	if slices.Contains([]string{"open", "goto", "navigate", "reload", "back", "forward", "close", "connect"}, name) {
		return err.WithHint("agent-attach never opens, navigates or closes pages; it works on what the app shows: agent-attach list")
	}
	for _, c := range t {
		word, _, _ := strings.Cut(c.Name, " ")
		names = append(names, word)
	}
	if near := nearest(name, names); near != "" {
		return err.WithHint("did you mean %s? See: agent-attach help", near)
	}
	return err
}

// nearest finds the name that a word is a slip of the fingers away from, or returns "".
func nearest(word string, names []string) string {
	best, least := "", 3
	for _, name := range names {
		if d := distance(word, name); d < least && d < len(word)/2+1 {
			best, least = name, d
		}
	}
	return best
}

// distance is the number of letters to add, drop or change to make b of a.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
