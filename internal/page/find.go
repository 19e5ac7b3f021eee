package page

import (
	"context"
	"slices"
	"strings"

	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// Count says at once how many elements a locator matches.
func (p *Page) Count(ctx context.Context, locator refs.Locator) (total int, err error) {
	err = p.retry(ctx, func() (err error) {
		total, _, err = p.count(ctx, locator, true)
		return err
	})
	return total, err
}

// Visible says at once whether any element of a locator is visible.
func (p *Page) Visible(ctx context.Context, locator refs.Locator) (bool, error) {
	visible := 0
	err := p.retry(ctx, func() (err error) {
		_, visible, err = p.count(ctx, locator, false)
		return err
	})
	return visible > 0, err
}

// count is exact if thorough, and otherwise right only about whether any match is visible.
func (p *Page) count(ctx context.Context, locator refs.Locator, thorough bool) (total, visible int, err error) {
	f := finder{Page: p, locator: locator, quiet: true, reading: true, strict: true, ahead: questions{"statesOf": nil}}
	if locator.By != refs.ByRef {
		found, err := f.match(ctx, thorough)
		return found.total, found.visible, err
	}
	if _, err := p.Store.Lookup(locator.Ref); err != nil {
		return 0, 0, err
	}
	e, err := f.one(ctx)
	if fault.Is(err, fault.Stale) {
		return 0, 0, nil
	} else if err != nil {
		return 0, 0, err
	}
	states, err := p.statesOf(ctx, e)
	if states.Visible {
		visible = 1
	}
	return 1, visible, err
}

// Find returns the lines that a locator matches, or else those that have some words, with refs.
func (p *Page) Find(ctx context.Context, query string, limit int) (nodes []*refs.Node, total int, err error) {
	locator, parseErr := refs.ParseLocator(query)
	// A word such as "menu" is also a selector, and "f010.txt" could be one.
	wordsFirst := parseErr != nil || locator.By == refs.ByCSS && !strings.ContainsAny(query[:1], "#.[*:") && !strings.HasPrefix(query, "css=")
	f := finder{Page: p, locator: locator, reading: true, most: limit}
	err = p.retry(ctx, func() error {
		if wordsFirst && !strings.Contains(query, "[") {
			screen, err := p.lookKeeping(ctx)
			if err != nil {
				return err
			}
			nodes = slices.DeleteFunc(refs.Search(screen.Root, query), func(n *refs.Node) bool { return n.Node == 0 })
			if total, nodes = len(nodes), nodes[:min(limit, len(nodes))]; total > 0 || parseErr != nil {
				p.ShowedRefs = true
				return p.number(ctx, screen.Root, nodes...)
			}
		}
		var found matches
		var err error
		if locator.By == refs.ByRef {
			found = matches{count: 1, held: make([]*element, 1)}
			found.held[0], err = f.one(ctx)
		} else if found, err = f.match(ctx, true); wordsFirst && fault.Is(err, fault.Usage) {
			return nil
		}
		if total = found.count; err == nil && total > 0 {
			nodes, err = f.numbered(ctx, found, limit)
		}
		return err
	})
	return nodes, total, err
}
