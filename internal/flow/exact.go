package flow

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/page"
	"agent-attach/refs"
)

// secretText is the variable through which a step gets a text with a secret in it.
const secretText = "the secret of this step"

// binding is one step's use of a command, while its values are being gathered.
type binding struct {
	*compiler
	*step
	command *command.Command
	// rest are the keys that are the workflow's own rather than the command's.
	rest *node
}

// exact makes the step of a mapping that has a command as one of its keys.
func (c *compiler) exact(n *node) *step {
	at := slices.IndexFunc(n.items, func(value *node) bool { return c.table.Find(value.key) != nil })
	if at < 0 {
		c.unknownCommand(n.items[0])
		return nil
	}
	head, before := n.items[at], len(c.problems)
	b := binding{compiler: c, command: c.table.Find(head.key), rest: &node{shape: mapping}}
	b.step = &step{run: command.Step{Command: head.key, Values: command.Values{}}, secrets: map[string]string{}}
	b.typed = drafted{command: head.key, values: map[string][]template{}}
	named := slices.Delete(slices.Clone(n.items), at, at+1)
	switch head.shape {
	case mapping:
		named = append(named, head.items...)
	case list:
		b.positional(head.items)
	case scalar:
		b.positional(b.spread(head))
	case empty:
	}
	for _, value := range named {
		b.named(value)
	}
	b.step.aim, b.ifFound = c.aim(b.rest), b.ifFound || c.flag(b.rest.get("if-found"))
	if app := c.fill(b.rest.get("app")); app != "" {
		if err := b.run.Values.SetApp(app); err != nil {
			c.add(n.blame(err))
		}
	}
	b.step.timeout = cmp.Or(strings.Join(b.run.Values["timeout"], ""), c.timeout)
	if b.step.timeout != "" && b.command.Group != command.GroupIntent { // for which it would limit the model too
		b.run.Values["timeout"] = []string{b.step.timeout}
	}
	if len(c.problems) == before {
		b.verify(n)
	}
	if len(c.problems) > before && head.shape == empty && len(named) == 0 {
		c.problems[before].Hint = "in YAML, # starts a comment, so a selector such as '#save' needs quotes. " + c.problems[before].Hint
	}
	return b.step
}

func (c *compiler) unknownCommand(head *node) {
	err := head.blame(c.table.Check(command.Step{Command: head.key}))
	if strings.Count(head.key, " ") > 1 {
		err = head.wrong("YAML takes %q for a key, and it is not a command", head.spelling).WithHint(`put quotes around plain words that have ": " in them`)
	}
	c.add(err)
}

// spread reads a scalar as the first argument, less the words that may follow a locator.
func (b *binding) spread(n *node) []*node {
	first := *n
	if len(b.command.Args) == 0 || b.command.Args[0].Type != command.Locator {
		return []*node{n}
	}
	if b.command.Name != "expect" {
		first.text, b.ifFound = cutIfFound(n.text)
		return []*node{&first}
	}
	var state string
	if first.text, state = cutState(n.text); state == "" && !isLocator(n.text) {
		return []*node{n}
	}
	b.run.Values["condition"] = []string{cmp.Or(state, "visible")} // a key of the step may replace it
	return []*node{&first}
}

// cutState takes a state such as "is hidden" off the end of a text.
func cutState(text template) (rest template, state string) {
	if match := regexp.MustCompile(`(?i)^(.*?)\s+(?:is\s+)?(` + strings.Join(states(), "|") + `)$`).FindStringSubmatch(string(text)); match != nil {
		return template(match[1]), match[2]
	}
	return text, ""
}

// states are the conditions of expect that take no value.
func states() []string {
	return []string{"visible", "hidden", "enabled", "disabled", "checked", "unchecked"}
}

// isLocator reports whether a text cannot be meant as words.
func isLocator(text template) bool {
	locator, err := refs.ParseLocator(string(text))
	return err == nil && (locator.By != refs.ByCSS || locator.Source != locator.Text || strings.ContainsAny(locator.Text[:1], "#.["))
}

func (b *binding) positional(values []*node) {
	args := b.command.Args
	for i, value := range values {
		if len(args) == 0 || i >= len(args) && !args[len(args)-1].Repeated {
			b.add(value.wrong("%s gets more arguments than it takes", b.command.Name).WithHint("it is %s; options are keys of the step", b.command.Usage()))
			return
		}
		b.set(args[min(i, len(args)-1)], value)
	}
}

func (b *binding) named(value *node) {
	params := slices.Concat(b.command.Args, b.command.OwnOptions(), command.GlobalOptions())
	key := value.key
	if key == "with" && len(b.command.Args) > 1 {
		key = b.command.Args[1].Name
	}
	at := slices.IndexFunc(params, func(p command.Param) bool { return normal(p.Name) == key })
	_, isTruth := command.Truth(value.text.String())
	switch {
	case slices.Contains([]string{"base-url", "provider", "cdp", "profile", "json"}, key) && (at < 0 || at >= len(b.command.Args)):
		b.add(value.wrong("a workflow cannot set %s", key).WithHint("give it on the command line or in the environment"))
	// wait has a switch called app, beside the global option.
	case key == "app" && (params[at].Type != command.Switch || !isTruth), key == "target" || at < 0 && (key == "url" || key == "if-found"):
		b.rest.items = append(b.rest.items, value)
	case at < 0 && b.command.Name == "expect" && slices.Contains(states(), key):
		b.set(b.command.Args[0], value)
		b.run.Values["condition"] = []string{key}
	case at < 0 && b.command.Name == "expect" && (key == "value" || key == "count"):
		b.set(b.command.Args[2], value)
		b.run.Values["condition"] = []string{key}
	case at < 0 && b.table.Find(key) != nil:
		b.add(value.wrong("this step has two commands, %s and %s", b.command.Name, key).WithHint(`start each step with "- "`))
	case at < 0:
		b.add(value.wrong("%s has no argument or option %q", b.command.Name, value.spelling).WithHint("it has %s", paramNames(b.command)))
	default:
		if b.command.Name == "expect" && (key == "text" || key == "condition") {
			delete(b.run.Values, "condition") // the one that spread took for granted
		}
		b.setAll(params[at], value)
	}
}

func paramNames(c *command.Command) string {
	var names []string
	for _, p := range slices.Concat(c.Args, c.OwnOptions()) {
		names = append(names, p.Name)
	}
	return strings.Join(append(names, "target", "timeout"), ", ")
}

func (b *binding) setAll(param command.Param, value *node) {
	switch {
	case param.Repeated && value.shape == list:
		for _, item := range value.items {
			b.set(param, item)
		}
	case param.Repeated && value.shape == mapping: // such as the parameters of another workflow
		for _, item := range value.items {
			b.set(param, &node{place: item.place, shape: scalar, text: template(item.spelling+"=") + b.template(item)})
		}
	case value.blank() && param.Type == command.Switch:
		b.run.Values[param.Name] = []string{"true"}
	default:
		b.set(param, value)
	}
}

// set adds one value, with parameters put in as its kind needs for them to stay text.
func (b *binding) set(param command.Param, n *node) {
	name, values := param.Name, b.args.values
	b.typed.values[name] = append(b.typed.values[name], n.text)
	var value string
	switch {
	case n.blank():
		b.add(n.wrong("%s has no value", name).WithHint(`write "" for empty text; text that starts with # needs quotes`))
	case b.command.Name == "intent" && name == "goal":
		value = b.goal(n)
	case b.args.anySecret(n.text) && b.takesSecret(param):
		b.secrets[secretText] = b.known(n).fill(values)
		name, value = "secret", secretText
	case name == "dialog-text": // which is never printed, so it can be a secret
		value = b.known(n).fill(values)
	case param.Type == command.Locator || param.MayBeRef && !param.Repeated:
		value = b.locator(n)
	case isScript(param):
		value = b.public(n).fillScript(values)
	default:
		value = b.fill(n)
	}
	b.run.Values[name] = append(b.run.Values[name], value)
}

func isScript(param command.Param) bool { return param.Value == "JS" }

func (b *binding) takesSecret(param command.Param) bool {
	args := b.command.Args
	return param.Type == command.Text && len(args) > 0 && args[len(args)-1].Name == param.Name &&
		slices.ContainsFunc(b.command.Options, func(p command.Param) bool { return p.Name == "secret" && p.IsSource })
}

func (b *binding) locator(n *node) string {
	text := b.public(n)
	filled := text.fillLocator(b.args.values)
	// An empty name would fit every element of the role.
	if !b.idle && strings.Count(filled, `""`) > strings.Count(string(text), `""`)+strings.Count(filled, `\""`) {
		b.add(n.wrong("a parameter is empty, so the locator %s names nothing", text))
	}
	return filled
}

// goal leaves the placeholders of plain words to intent, which keeps their values from the model.
func (b *binding) goal(n *node) string {
	text := b.known(n)
	if _, optional := cutIfFound(text); optional {
		b.ifFound = true
	}
	return text.expand(func(name, _ string) string {
		variable := strings.ReplaceAll(name, "-", "_")
		option, value := "var", variable+"="+b.args.values[name]
		if b.args.anySecret(placeholder(name)) {
			option, value, b.secrets[variable] = "secret", variable, b.args.values[name]
		}
		if !slices.Contains(b.run.Values[option], value) {
			b.run.Values[option] = append(b.run.Values[option], value)
		}
		return "{{" + variable + "}}"
	})
}

// verify finds what can be found wrong with a step before it runs.
func (b *binding) verify(n *node) {
	name, values := b.command.Name, b.run.Values
	b.check(n, b.run)
	switch {
	case b.idle && n.hasPlaceholder():
	case b.sealed && (b.command.RunsSteps || values["file"] != nil && slices.ContainsFunc(b.command.Args, isScript)):
		b.add(n.wrong("a command of a trusted profile cannot take code from another file").WithHint("make that a command of the profile too, and use it as a step"))
	case b.ifFound && name != "intent" && b.step.locator() == "":
		b.add(n.wrong("if-found needs a command that takes a locator"))
	case b.command.Group != command.GroupApp && len(values["key"]) == 1:
		if _, err := page.ParseChord(values["key"][0]); err != nil {
			b.add(n.blame(err))
		}
	case name == "run" && len(values["workflow"]) == 1:
		beside := filepath.Join(filepath.Dir(b.workflow.file), values["workflow"][0])
		if info, err := os.Stat(beside); err == nil && !info.IsDir() {
			values["workflow"][0] = beside
			b.checkInner(n, beside)
		}
	}
}

// locator is the element that the step is about, or "".
func (s *step) locator() string {
	return cmp.Or(strings.Join(s.run.Values["locator"], ""), strings.Join(s.run.Values["from"], ""))
}
