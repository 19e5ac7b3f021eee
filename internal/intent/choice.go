package intent

import (
	"context"
	"fmt"
	"strconv"

	"agent-attach/refs"
	"agent-attach/render"
)

// option is one of the things that a request could mean.
type option struct {
	screen *screen
	node   *refs.Node // nil for a key
	line   string
}

func optionsOf(found []match) []option {
	options := make([]option, len(found))
	for i, m := range found {
		options[i] = option{m.screen, m.node, m.action().String()}
		if m.node != nil && len(m.action().values) == 0 {
			options[i].line = render.Line(m.node)
		}
	}
	return options
}

// choose asks the person at the terminal which option is meant. If there is
// none, it fails with the choices, so that the caller can ask again with --on.
func (t *task) choose(ctx context.Context, question string, options []option) (int, error) {
	const most = 9
	shown := options[:min(most, len(options))]
	t.current = shown[0].screen
	choices, lines := make([]Choice, len(shown)), make([]string, len(shown))
	for i, o := range shown {
		choices[i] = Choice{Line: t.vars.hideSecrets(o.line), Target: o.screen.name()}
		if lines[i] = choices[i].Line; o.screen != t.current {
			lines[i] += " (--target " + o.screen.name() + ")"
		}
	}
	if t.call.Ask != nil {
		text := question + "\n"
		for i, line := range lines {
			text += fmt.Sprintf("  %d. %s\n", i+1, line)
		}
		answer, err := t.call.Ask(ctx, text+"Which one? (Enter for none) ")
		if number, _ := strconv.Atoi(answer); err != nil || number >= 1 && number <= len(shown) {
			return number - 1, err
		}
		return 0, notMet("%s, and none was chosen", question).WithHint("name the row or the element, or give its ref with --on")
	}
	for i, o := range shown {
		if o.node != nil && o.node.Ref != 0 {
			choices[i].Ref = refs.Name(o.node.Ref)
			if choices[i].Picture = t.clip(ctx, o); choices[i].Picture != "" {
				lines[i] += "  " + choices[i].Picture
			}
		}
	}
	failure := notMet("%s", question).WithDetails(lines...)
	if len(options) > most {
		failure = failure.WithDetails(fmt.Sprintf("(and %d more)", len(options)-most))
	}
	t.result.Choices = choices
	return 0, failure.WithHint("name the row or the element, or give its ref with --on")
}
