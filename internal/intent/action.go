package intent

import (
	"maps"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/refs"
	"agent-attach/render"
)

// action is a step that has been decided on, by the matcher or by a model.
type action struct {
	command string
	// values are its arguments and options apart from elements, with {{k}} unfilled.
	values command.Values
	// nodes are its elements, by parameter.
	nodes map[string]*refs.Node
}

func newAction(name string, n *refs.Node) action {
	a := action{command: name, values: command.Values{}, nodes: map[string]*refs.Node{}}
	if n != nil {
		a.nodes["locator"] = n
	}
	return a
}

func (a action) with(name string, values ...string) action {
	a.values[name] = values
	return a
}

func (a action) value(name string) string { return strings.Join(a.values[name], " ") }

// isOfApp reports whether the action is a command of the app's profile, or a tool of the user's.
func (a action) isOfApp() bool { return !among(a.command, inputActions+" focus scrollintoview") }

// step writes the action for the table, with each element as locate says.
func (a action) step(locate func(*refs.Node) string) command.Step {
	values := maps.Clone(a.values)
	for name, n := range a.nodes {
		values[name] = []string{locate(n)}
	}
	return command.Step{Command: a.command, Values: values}
}

// String is the action as people and models read it.
func (a action) String() string {
	return a.describe(func(n *refs.Node) string {
		if n.Ref == 0 {
			return render.Describe(n.Identity)
		}
		return refs.Name(n.Ref) + " " + render.Describe(n.Identity)
	})
}

func (a action) describe(element func(*refs.Node) string) string {
	words := []string{a.command}
	for _, name := range slices.Sorted(maps.Keys(a.nodes)) {
		words = append(words, element(a.nodes[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(a.values)) {
		switch value := a.value(name); {
		case among(name, "submit settled") && value == "true":
			words = append(words, "--"+name)
		case among(name, "button dialog"):
			words = append(words, "--"+name, value)
		case a.command == "fill" || a.command == "select":
			words = append(words, "with", render.Quote(value))
		default:
			words = append(words, render.Quote(value))
		}
	}
	return strings.Join(words, " ")
}
