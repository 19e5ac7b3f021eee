package page

import (
	"cmp"
	"context"
	"slices"

	"agent-attach/internal/capture"
	"agent-attach/refs"
)

// Modes are the values of LookOptions.Mode.
func Modes() []string {
	return []string{string(capture.Auto), string(capture.FromARIA), string(capture.FromDOM)}
}

// readMeaning captures the page with roles, names and states. Without a mode it
// keeps to the source of the document's last snapshot, so that diffs stay clean.
func (p *Page) readMeaning(ctx context.Context, mode capture.Source) (*capture.DOM, error) {
	stored, err := p.Store.Source()
	if err != nil {
		return nil, err
	}
	var focused *element
	dom, err := p.readWhile(ctx, func() {
		if stored.Derived && mode != capture.FromARIA { // so it will be asked
			focused, _ = p.followFocus(ctx)
		}
	})
	if err != nil {
		return nil, err
	}
	source := stored
	if source.Doc != p.top.Doc {
		source, mode = refs.Source{Doc: p.top.Doc}, cmp.Or(mode, capture.Auto)
	}
	switch {
	case mode == capture.Auto:
		source.Forced, source.Derived = false, source.Derived && !source.Forced || dom.Large()
	case mode != "":
		source.Forced, source.Derived = true, mode == capture.FromDOM
	case !source.Forced && dom.Huge():
		source.Derived = true
	}
	if !source.Derived {
		if err := dom.AskChromium(ctx); err != nil {
			return nil, err
		}
		source.Derived = mode == capture.Auto && dom.Poor()
	}
	if source.Derived {
		live := capture.Live{PlainTags: slices.Clone(source.PlainTags)}
		if err = p.liveStates(ctx, dom, focused, &live); err == nil {
			err = dom.Derive(ctx, &live)
		}
		source.PlainTags = live.PlainTags
	}
	if err == nil && !source.Equal(stored) {
		err = p.Store.SaveSource(ctx, source)
	}
	return dom, err
}

// liveStates asks the page for what its markup does not show. focused is nil unless that is known already.
func (p *Page) liveStates(ctx context.Context, dom *capture.DOM, focused *element, live *capture.Live) error {
	if focused == nil {
		focused, _ = p.followFocus(ctx) // a frame that does not answer has no focus to show
	}
	if focused != nil {
		live.Focused = dom.Element(focused.key)
	}
	calls := map[*capture.Frame]pending{}
	for frame, inRoots := range dom.Markable() {
		var err error
		if calls[frame], err = p.start(ctx, frame, false, "marked", inRoots); err != nil {
			return err
		}
	}
	for frame, call := range calls {
		_, marked, err := p.itemsOf(ctx, frame, call)
		for _, e := range marked {
			if err = cmp.Or(err, p.identify(ctx, e)); err == nil && dom.Element(e.key) != nil {
				live.Marked = append(live.Marked, dom.Element(e.key))
			}
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(context.Cause(ctx), p.conn.Err())
}
