package page

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// ariaOptions reads the options of a listbox, or of the popup of a combobox.
func (p *Page) ariaOptions(ctx context.Context, owner *element, before []refs.Key) (*optionList, *capture.DOM, error) {
	screen, err := p.lookKeeping(ctx, owner.key)
	if err != nil {
		return nil, nil, err
	}
	list := &optionList{}
	e := screen.dom.Element(owner.key)
	if e == nil {
		return list, screen.dom, nil
	}
	elements, multiple := screen.dom.Options(e, before)
	list.Multiple = multiple
	for _, o := range elements {
		n := o.Node()
		list.Options = append(list.Options, option{
			Value: cmp.Or(o.Attr("data-value"), o.Attr("value")), Text: n.Name,
			Selected: o.IsChosen(), Disabled: n.Is("disabled"), line: n,
		})
	}
	return list, screen.dom, nil
}

// selectARIA chooses as a person does: it opens the list if need be, and clicks.
func (p *Page) selectARIA(ctx context.Context, locator refs.Locator, owner *element, wanted []string) ([]string, error) {
	if err := p.identify(ctx, owner); err != nil {
		return nil, err
	}
	list, dom, err := p.ariaOptions(ctx, owner, nil)
	if err != nil {
		return nil, err
	}
	e := dom.Element(owner.key)
	if len(list.Options) == 0 && (e == nil || !e.OpensList()) {
		return nil, fault.New(fault.NotActionable, "%s is not a list or a combobox", owner).WithHint("use click or fill")
	}
	choice := ariaChoice{Page: p, locator: locator, owner: owner, list: list, before: dom.OptionKeys(), popup: e.OpensList()}
	// Some lists show a choice only as a tag, and no longer as an option.
	var kept, surplus []string
	for _, tag := range slices.Sorted(maps.Keys(choice.tags(dom))) {
		if at := slices.IndexFunc(wanted, func(want string) bool { return strings.EqualFold(strings.TrimSpace(want), tag) }); at >= 0 {
			kept, wanted = append(kept, tag), slices.Delete(slices.Clone(wanted), at, at+1)
		} else {
			surplus = append(surplus, tag)
		}
	}
	texts := kept
	if len(wanted) > 0 || kept == nil {
		if texts, err = choice.choose(ctx, wanted, kept); err != nil {
			return nil, err
		}
	}
	for _, tag := range surplus {
		if err == nil && !slices.Contains(texts, tag) {
			err = choice.removeTag(ctx, tag)
		}
	}
	return texts, err
}

// choose clicks the wanted options, and returns their texts after those to keep.
func (c *ariaChoice) choose(ctx context.Context, wanted, kept []string) ([]string, error) {
	if err := c.open(ctx, wanted); err != nil {
		return nil, err
	}
	picked, err := c.list.pick(c.owner, wanted)
	if err != nil {
		return nil, err
	}
	texts := slices.Concat(kept, c.list.texts(picked))
	// In a list of several, what was selected and is not wanted is clicked off.
	for i, name := range slices.Concat(wanted, c.list.selectedBesides(texts)) {
		if err := c.set(ctx, name, i < len(wanted)); err != nil {
			return nil, err
		}
	}
	if err := c.verify(ctx, texts); err != nil || !c.opened || !c.list.Multiple {
		return texts, err
	}
	// A list of several stays open for more, over the rest of the page.
	screen, err := c.lookKeeping(ctx, c.owner.key)
	if err == nil && screen.node(c.owner.key) != nil && screen.node(c.owner.key).Is("expanded") {
		err = c.close(ctx)
	}
	return texts, err
}

// selectedBesides names the other options that are selected in a list of several.
func (l *optionList) selectedBesides(texts []string) (others []string) {
	for _, o := range l.Options {
		if l.Multiple && o.Selected && !slices.Contains(texts, o.Text) {
			others = append(others, o.Text)
		}
	}
	return others
}

func (c *ariaChoice) tags(dom *capture.DOM) map[string]*refs.Node {
	if e := dom.Element(c.owner.key); c.popup && e != nil {
		return dom.Tags(e)
	}
	return nil
}

// removeTag clicks a tag away, unless it has gone with its option.
func (c *ariaChoice) removeTag(ctx context.Context, tag string) error {
	clicked := false
	return c.readBack(ctx, func() error {
		screen, err := c.lookKeeping(ctx, c.owner.key)
		if err != nil {
			return err
		}
		remover := c.tags(screen.dom)[tag]
		if remover == nil {
			return nil
		}
		if !clicked {
			clicked = true
			if err := c.clickLine(ctx, remover, Click{Button: "left"}); err != nil {
				return err
			}
		}
		return NotYet(c.stillChosen(tag))
	})
}

func (c *ariaChoice) stillChosen(text string) error {
	return fault.New(fault.NotConfirmed, "%s was clicked off, but %s still shows it as chosen", render.Quote(text), c.owner).WithHint("agent-attach diff snapshot")
}

// ariaChoice is one selection in a list that the app draws itself.
type ariaChoice struct {
	*Page
	locator refs.Locator
	owner   *element
	popup   bool
	opened  bool       // by us
	before  []refs.Key // the options on the screen before it was opened
	list    *optionList
}

// open makes the wanted options show. If they do not, it closes what it opened.
func (c *ariaChoice) open(ctx context.Context, wanted []string) error {
	opened := len(c.list.Options) == 0
	if c.opened = c.opened || opened; opened {
		if _, err := c.Click(ctx, c.locator, Click{Button: "left"}); err != nil {
			return err
		}
	}
	err := c.readBack(ctx, func() (err error) {
		if c.list, _, err = c.ariaOptions(ctx, c.owner, c.before); err == nil {
			_, err = c.list.pick(c.owner, wanted)
		}
		return err
	})
	if err != nil && opened && len(c.list.Options) > 0 {
		err = errors.Join(err, c.close(ctx))
	}
	return err
}

func (c *ariaChoice) close(ctx context.Context) error {
	escape, _ := ParseChord("Escape") // a name that it knows
	return c.Press(ctx, escape)
}

func (c *ariaChoice) set(ctx context.Context, name string, selected bool) (err error) {
	if c.list, _, err = c.ariaOptions(ctx, c.owner, c.before); err == nil {
		err = c.open(ctx, []string{name})
	}
	if err != nil {
		return err
	}
	picked, _ := c.list.pick(c.owner, []string{name}) // open has just found it
	o := c.list.Options[picked[0]]
	// In a popup, "selected" often marks only the option under the cursor keys.
	if o.Selected == selected && (c.list.Multiple || !c.popup) {
		return nil
	}
	click := Click{Button: "left"}
	if c.list.Multiple && !c.popup {
		click.Modifiers = []string{mod}
	}
	return c.clickLine(ctx, o.line, click)
}

func (c *ariaChoice) clickLine(ctx context.Context, line *refs.Node, click Click) error {
	if err := c.number(ctx, rootOf(line), line); err != nil {
		return err
	}
	_, err := c.Click(ctx, refs.Locator{Source: refs.Name(line.Ref), By: refs.ByRef, Ref: line.Ref}, click)
	return err
}

func rootOf(n *refs.Node) *refs.Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

func (c *ariaChoice) verify(ctx context.Context, texts []string) error {
	return c.readBack(ctx, func() error {
		list, dom, err := c.ariaOptions(ctx, c.owner, c.before)
		if err != nil {
			return err
		}
		shows := ""
		if e := dom.Element(c.owner.key); c.popup && e != nil {
			shows = dom.Choice(e)
		} else if e == nil {
			return nil // it was a step of something that has moved on
		}
		for _, text := range texts {
			selected := slices.ContainsFunc(list.Options, func(o option) bool { return o.Selected && o.Text == text })
			if !selected && (len(list.Options) > 0 && !list.Multiple || !c.resembles(shows, text, texts)) {
				return NotYet(fault.New(fault.NotConfirmed, "the option %s was clicked, but %s does not show it as chosen", render.Quote(text), c.owner).
					WithHint("agent-attach diff snapshot"))
			}
		}
		if others := list.selectedBesides(texts); others != nil {
			return NotYet(c.stillChosen(others[0]))
		}
		return nil
	})
}

// resembles reports whether a combobox shows an option. It allows for one that has a description
// after the text that is shown for it, but does not take "Not active" for "Active".
func (c *ariaChoice) resembles(shown, text string, chosen []string) bool {
	for _, other := range c.list.Options {
		if len(other.Text) > len(text) && !slices.Contains(chosen, other.Text) && hasPhrase(other.Text, text) && hasPhrase(shown, other.Text) {
			return false
		}
	}
	return hasPhrase(shown, text) || shown != "" && strings.HasPrefix(strings.ToLower(text), strings.ToLower(shown)+" ")
}
