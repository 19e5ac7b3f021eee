package mcp

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
)

// fields are the members of a JSON object.
type fields map[string]json.RawMessage

func readFields(raw json.RawMessage, what string) (fields, error) {
	var all fields
	if len(raw) > 0 && json.Unmarshal(raw, &all) != nil {
		return nil, fault.New(fault.Usage, "%s must be an object", what)
	}
	// Models that have to give every property give null for those that they do not mean.
	maps.DeleteFunc(all, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return all, nil
}

// take removes a member, and returns it as words.
func (f fields) take(name string) ([]string, error) {
	raw := f[name]
	delete(f, name)
	if raw == nil {
		return nil, nil
	}
	items := []json.RawMessage{raw}
	if bytes.HasPrefix(raw, []byte("[")) {
		items = nil
		_ = json.Unmarshal(raw, &items) // it has been read as JSON once already
	}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = string(item) // a number stays as it was written
		if bytes.ContainsAny(item[:1], "[{n") || item[0] == '"' && json.Unmarshal(item, &words[i]) != nil {
			return nil, fault.New(fault.Usage, "%s must be a string, a number, true or false, or a list of those", name)
		}
	}
	return words, nil
}

func (f fields) takeCommand() (string, error) {
	words, err := f.take("command")
	return strings.Join(strings.Fields(strings.ToLower(strings.Join(words, " "))), " "), err
}

// step makes a step of a tool's arguments. No command line is ever put together
// or parsed, so a value stays a value whatever it looks like.
func (s *server) step(t tool, raw json.RawMessage) (command.Step, error) {
	given, err := readFields(raw, "the arguments")
	if err != nil {
		return command.Step{}, err
	}
	c, values := t.commands[0], command.Values{}
	var app string
	if t.isGeneral() {
		if c, err = s.commandOf(t, given); err == nil {
			err = takeArgs(c, given, values)
		}
	}
	if err == nil {
		app, err = s.takeApp(t, c, given)
	}
	if err == nil {
		err = takeOptions(given, values)
	}
	if err != nil {
		return command.Step{}, err
	}

	own := slices.Concat(c.Args, c.OwnOptions(), s.globals, []command.Param{budgetParam()})
	for _, name := range slices.Sorted(maps.Keys(values)) {
		isNamed := func(p command.Param) bool { return p.Name == name }
		at := slices.IndexFunc(own, isNamed)
		switch {
		case at < 0 && slices.ContainsFunc(command.GlobalOptions(), isNamed):
			err = s.permit(t, never, "the option "+name)
		case at < 0:
			err = fault.New(fault.Usage, "%s has no option %q", c.Name, name).WithHint("the help tool lists the options of %s", c.Name)
		case isUnset(own[at], values[name]) && at >= len(c.Args):
			delete(values, name)
		default:
			err = s.permit(t, paramAccess(own[at]), c.Name+" with "+name)
		}
		if err != nil {
			return command.Step{}, err
		}
	}
	if app != "" {
		err = values.SetApp(app)
	}
	return command.Step{Command: c.Name, Values: values}, err
}

// takeApp reads the global app beside the options, for a command that has an option of that name among them.
func (s *server) takeApp(t tool, c *command.Command, given fields) (string, error) {
	if !hasOption(c, "app") || string(given["app"]) == "true" {
		return "", nil
	}
	words, err := given.take("app")
	name := strings.Join(words, " ")
	if name != "" && !slices.ContainsFunc(s.globals, func(p command.Param) bool { return p.Name == "app" }) {
		return "", s.permit(t, never, "the option app")
	}
	return name, err
}

// isUnset reports whether an option was given only for completeness, as scope "" or full false.
func isUnset(p command.Param, words []string) bool {
	return len(words) == 0 || len(words) == 1 && (words[0] == "" && p.Type != command.Text || words[0] == "false" && p.Type == command.Switch && p.Acts)
}

func (s *server) commandOf(t tool, given fields) (*command.Command, error) {
	name, err := given.takeCommand()
	if err != nil {
		return nil, err
	}
	c := s.Table.Find(name)
	if c == nil {
		return nil, s.unknown(name)
	}
	return c, s.permit(t, commandAccess(c), c.Name)
}

func (s *server) unknown(name string) error {
	for _, c := range s.Table {
		if strings.HasPrefix(name, c.Name+" ") { // the rest is not repeated, since it may be a password
			return fault.New(fault.Usage, "command is only the name, %q", c.Name).WithHint("the rest goes in args and options: %s", c.Usage())
		}
	}
	if name == "" {
		return fault.New(fault.Usage, "command is missing").WithHint("the help tool lists the commands")
	}
	return s.Table.Check(command.Step{Command: name})
}

func takeArgs(c *command.Command, given fields, values command.Values) error {
	words, err := given.take("args")
	for _, arg := range c.Args {
		count := min(1, len(words))
		if arg.Repeated {
			count = len(words)
		}
		if count > 0 {
			values[arg.Name], words = words[:count], words[count:]
		}
	}
	if len(words) > 0 {
		return fault.New(fault.Usage, "too many args for: %s", c.Usage()).WithHint(`options go in options, as in {"timeout":"10s"}`)
	}
	return err
}

// takeOptions reads the options, and what is left beside them.
func takeOptions(given fields, values command.Values) error {
	options, err := readFields(given["options"], "options")
	if err != nil {
		return err
	}
	delete(given, "options")
	for _, from := range []fields{given, options} {
		for key := range from {
			name := strings.ReplaceAll(strings.ToLower(strings.TrimLeft(key, "-")), "_", "-")
			words, err := from.take(key)
			if err != nil {
				return err
			} else if values[name] != nil && !slices.Equal(values[name], words) {
				return fault.New(fault.Usage, "%s is given twice", name)
			}
			values[name] = words
		}
	}
	return nil
}

// permit refuses what needs more than a tool may do.
func (s *server) permit(t tool, needed access, what string) error {
	switch {
	case needed <= t.access:
		return nil
	case needed == never:
		return fault.New(fault.Usage, "%s is not for an MCP client to use", what).WithHint("the user can give it on the command line of agent-attach")
	case needed > s.most:
		return fault.New(fault.Usage, "%s may act, run code or use a file, and this server is read-only", what).WithHint("only the user can start it without --read-only")
	}
	return fault.New(fault.Usage, "%s may act, run code or use a file, and the %s tool only reads", what, t.name).WithHint("use the act tool")
}
