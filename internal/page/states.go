package page

import (
	"context"

	"agent-attach/refs"
)

// measure is what measure in read.js returns.
type measure struct {
	spot
	Shown   refs.Box `json:"shown"`
	Visible bool     `json:"visible"`
}

// Box reads where an element is in the page's viewport.
func (p *Page) Box(ctx context.Context, locator refs.Locator) (box refs.Box, err error) {
	err = p.inspect(ctx, locator, questions{"measure": nil}, func(e *element) (err error) {
		box, _, err = p.boxes(ctx, e)
		return err
	})
	return box, err
}

// boxes returns an element's box, and the part of it that its frame shows.
func (p *Page) boxes(ctx context.Context, e *element) (whole, shown refs.Box, err error) {
	var m measure
	if err := p.ask(ctx, e, &m, "measure"); err != nil {
		return whole, shown, err
	}
	at, err := p.outward(ctx, e.frame, m.spot, false)
	if err == nil && (!m.Visible || at.Problem != "") {
		err = NotYet(notVisible(e))
	}
	if err != nil {
		return whole, shown, err
	}
	part, err := p.outward(ctx, e.frame, spot{Box: m.Shown}, false)
	return at.Box, part.Box, err
}

// States are the answers to the is commands.
type States struct {
	Visible  bool   `json:"visible"`
	Enabled  bool   `json:"enabled"`
	Editable bool   `json:"editable"`
	Focused  bool   `json:"focused"`
	Checked  string `json:"checked"` // "true", "false", "mixed", or "" if it cannot be checked
	Of       Subject
}

// States reads the states of an element.
func (p *Page) States(ctx context.Context, locator refs.Locator) (states States, err error) {
	err = p.inspect(ctx, locator, questions{"statesOf": nil}, func(e *element) (err error) {
		states, err = p.statesOf(ctx, e)
		return err
	})
	return states, err
}

func (p *Page) statesOf(ctx context.Context, e *element) (States, error) {
	states := States{Of: e.Subject}
	if err := p.ask(ctx, e, &states, "statesOf"); err != nil || e.frame.Parent == nil {
		return states, err
	}
	at, err := p.outward(ctx, e.frame, spot{}, false)
	states.Visible = states.Visible && at.Problem == ""
	if err == nil && states.Focused { // each frame keeps its own idea of the focus
		var active *element
		if active, err = p.focusedElement(ctx); err == nil {
			states.Focused = active.frame.ID == e.frame.ID
		}
	}
	return states, err
}
