package page

import (
	"context"
	"slices"
	"strings"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// option is one choice of a list, native or ARIA.
type option struct {
	Value    string `json:"value"`
	Text     string `json:"text"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`
	line     *refs.Node
}

// optionList is what optionsOf in choice.js returns.
type optionList struct {
	Multiple bool     `json:"multiple"`
	Own      int      `json:"own"` // the index of the option that was asked about, or -1
	Options  []option `json:"options"`
}

func (p *Page) options(ctx context.Context, e *element) (list *optionList, err error) {
	err = p.ask(ctx, e, &list, "optionsOf")
	return list, err
}

// pick finds the options that the wanted values or texts name.
func (l *optionList) pick(owner *element, wanted []string) ([]int, error) {
	if len(wanted) > 1 && !l.Multiple && len(l.Options) > 0 { // without any, it may still be opening
		return nil, fault.New(fault.NotActionable, "%s takes one choice, and %d were given", owner, len(wanted))
	}
	var picked []int
	for _, want := range wanted {
		var found []int
		for _, fits := range []func(option) bool{
			func(o option) bool { return o.Value == want && (want != "" || o.line == nil) || o.Text == want },
			func(o option) bool { return strings.EqualFold(o.Text, strings.TrimSpace(want)) },
		} {
			for i, o := range l.Options {
				if fits(o) && (found == nil || l.Options[found[0]] != o) {
					found = append(found, i)
				}
			}
			if found != nil {
				break
			}
		}
		switch {
		case found == nil:
			return nil, NotYet(fault.New(fault.NotFound, "%s has no option %s", owner, render.Quote(want)).WithDetails(describeOptions(l.Options)...))
		case len(found) > 1:
			return nil, fault.New(fault.Ambiguous, "%s names %d options of %s", render.Quote(want), len(found), owner).
				WithDetails(describeOptions([]option{l.Options[found[0]], l.Options[found[1]]})...).WithHint("click the option's ref instead")
		}
		picked = append(picked, found[0])
	}
	return picked, nil
}

func describeOptions(options []option) []string {
	const most = 30
	var lines []string
	for _, o := range options[:min(most, len(options))] {
		line := "option " + render.Quote(o.Text)
		if o.Value != o.Text && o.Value != "" {
			line += " value=" + render.Quote(o.Value)
		}
		lines = append(lines, line)
	}
	if len(options) > most {
		lines = append(lines, "and "+render.Count(len(options)-most, "more option"))
	}
	return lines
}

func (l *optionList) texts(indexes []int) []string {
	texts := make([]string, len(indexes))
	for i, index := range indexes {
		texts[i] = l.Options[index].Text
	}
	return texts
}

// holds reports whether exactly the picked options are selected.
func (l *optionList) holds(picked []int) bool {
	for i, o := range l.Options {
		if o.Selected != slices.Contains(picked, i) {
			return false
		}
	}
	return true
}

// Select chooses options by value or text, and returns their texts. If the
// locator is an option of a native list, no values are needed.
func (p *Page) Select(ctx context.Context, locator refs.Locator, wanted []string) (Subject, []string, error) {
	var list *optionList
	var picked []int
	target, err := p.approach(ctx, locator, approach{enabled: true, asks: "optionsOf", narrow: func(e *element) (_ *element, err error) {
		if list, err = p.options(ctx, e); err != nil || list == nil {
			return e, err
		}
		if picked = []int{list.Own}; len(wanted) > 0 || list.Own < 0 {
			if picked, err = list.pick(e, wanted); err != nil {
				return nil, err
			}
		}
		for _, index := range picked {
			if o := list.Options[index]; o.Disabled {
				return nil, NotYet(fault.New(fault.NotActionable, "the option %s of %s is disabled or hidden", render.Quote(o.Text), e))
			}
		}
		return e, nil
	}})
	switch {
	case err != nil:
		return Subject{}, nil, err
	case list == nil:
		texts, err := p.selectARIA(ctx, locator, target.element, wanted)
		return target.Subject, texts, err
	case list.holds(picked):
		return target.Subject, list.texts(picked), nil
	}
	var after *struct {
		optionList
		Recycled bool `json:"recycled"`
	}
	p.Sent = "the choice for " + target.String()
	switch err := p.ask(ctx, target.element, &after, "choose", picked, target.known); {
	case err != nil && !cdp.Gone(err):
		return Subject{}, nil, err
	case after == nil:
	case after.Recycled:
		p.Sent = ""
		return Subject{}, nil, recycledByFocus(target.element)
	case !after.holds(picked):
		return Subject{}, nil, fault.New(fault.NotConfirmed, "%s was delivered, but the app changed it back", p.Sent)
	}
	return target.Subject, list.texts(picked), nil
}
