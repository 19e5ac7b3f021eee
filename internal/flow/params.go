package flow

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
)

// param is a parameter of a workflow, or of one of the app's commands.
type param struct {
	place
	name        string // normal
	spelling    string
	description string
	fallback    string
	env         string // the variable that has its value, if it is not given
	required    bool
	secret      bool
}

// params reads a mapping of names, or a list of names or of mappings with a name.
func (p *problems) params(n *node) []param {
	switch {
	case n.blank():
		return nil
	case len(n.items) > maxParams:
		p.add(n.wrong("there are more than %d parameters", maxParams))
		return nil
	case n.shape == scalar:
		p.add(n.wrong("params must be a mapping or a list").WithHint("as in: params: {path: {required: true}}"))
	}
	var params []param
	for _, item := range n.items {
		name, about := item.spelling, item
		switch {
		case n.shape == mapping:
		case item.shape == scalar:
			name, about = p.text(item), nil
		case len(item.items) == 1 && (item.get("name") == nil || item.items[0].shape != scalar):
			name, about = item.items[0].spelling, item.items[0]
		default:
			name = p.text(item.get("name"))
		}
		read := p.param(item.place, name, about)
		if findParam(params, read.name) != nil {
			p.add(item.wrong("there are two parameters called %s", name))
		}
		params = append(params, read)
	}
	return params
}

func (p *problems) param(at place, name string, about *node) param {
	read := param{place: at, name: normal(name), spelling: name}
	if !isName(name) {
		p.add(at.wrong("%q cannot be a parameter's name, which has letters, digits, - and _", name))
	}
	fallback := about
	if about.blank() || about.shape != scalar {
		p.only(about, "a parameter", "name", "description", "required", "default", "secret", "env")
		fallback = about.get("default")
	}
	read.description, read.env, read.fallback = p.text(about.get("description")), p.text(about.get("env")), p.text(fallback)
	read.secret, read.required = p.flag(about.get("secret")), fallback == nil || about.blank()
	if required := about.get("required"); !required.blank() {
		read.required = p.flag(required) && fallback == nil
	}
	return read
}

func findParam(params []param, name string) *param {
	name = normal(name)
	if i := slices.IndexFunc(params, func(p param) bool { return p.name == name }); i >= 0 {
		return &params[i]
	}
	return nil
}

// arguments are the values of a workflow's parameters, by their normal names.
type arguments struct {
	values map[string]string
	secret map[string]bool
}

func newArguments() arguments { return arguments{map[string]string{}, map[string]bool{}} }

// complete adds the values that were not given.
func (a arguments) complete(params []param, getenv func(string) string) error {
	var missing problems
	for _, p := range params {
		a.secret[p.name] = a.secret[p.name] || p.secret
		if _, given := a.values[p.name]; given {
			continue
		}
		if a.values[p.name] = p.fallback; p.env != "" && getenv(p.env) != "" {
			a.values[p.name] = getenv(p.env)
		} else if p.required {
			missing.add(p.missing())
		}
	}
	return missing.err()
}

func (p param) missing() *fault.Error {
	err := p.wrong("the parameter %s needs a value", p.spelling)
	switch err.Kind = fault.Usage; {
	case p.env != "":
		return err.WithHint("set the environment variable %s", p.env)
	case p.secret:
		return err.WithHint("add --secret %s=VAR, where VAR is an environment variable that has it", p.spelling)
	}
	return err.WithHint("add --param %s=VALUE", p.spelling)
}

func (a arguments) anySecret(t template) bool {
	return slices.ContainsFunc(t.names(), func(name string) bool { return a.secret[name] && a.values[name] != "" })
}

func spellings(params []param) string {
	if len(params) == 0 {
		return "it has none"
	}
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.spelling
	}
	return "it has " + strings.Join(names, ", ")
}

// slug makes a name of the first words of a text.
func slug(text, separator string, most int, fallback string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) })
	for len(words) > 0 && !unicode.IsLetter([]rune(words[0])[0]) {
		words = words[1:]
	}
	const longest = 40
	name := []rune(strings.Join(words[:min(most, len(words))], separator))
	return cmp.Or(string(name[:min(longest, len(name))]), fallback)
}

func secretOption() command.Param {
	return command.Param{Name: "secret", Value: "NAME=VAR", Repeated: true, Help: "take a parameter from an environment variable, and keep it out of all output"}
}

// take reads --param and --secret.
func (a arguments) take(options command.Values, runner *command.Runner, params []param) error {
	for _, option := range []string{"param", "secret"} {
		for _, given := range options[option] {
			name, value, found := strings.Cut(given, "=")
			p := findParam(params, name)
			switch {
			case !found && (option == "param" || p == nil): // not repeated, since it may be a password
				return fault.New(fault.Usage, "--%s takes the name of a parameter, = and more", option).WithHint("as in --param path=~/src/app or --secret token=API_TOKEN; %s", spellings(params))
			case p == nil:
				return fault.New(fault.Usage, "the workflow has no parameter %q", name).WithHint("%s", spellings(params))
			case option == "secret":
				var err error
				if value, err = runner.Secret(cmp.Or(value, name)); err != nil {
					return err
				}
				a.secret[p.name] = true
			}
			a.values[p.name] = value
		}
	}
	return nil
}
