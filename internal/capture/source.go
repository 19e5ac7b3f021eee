package capture

import (
	"context"
	"slices"

	"agent-attach/cdp"
)

// Source is where roles, names and states come from.
type Source string

// The sources.
const (
	// FromARIA asks Chromium, which takes seconds on a large page and freezes it meanwhile.
	FromARIA Source = "aria"
	// FromDOM works them out from the markup, and also shows controls that the app marks aria-hidden.
	FromDOM Source = "dom"
	// Auto is FromARIA unless the page is large or Chromium can say little about it.
	Auto Source = "auto"
)

// Large reports whether the accessibility tree would cost more than it adds.
func (d *DOM) Large() bool { return d.size() > 1000 }

// Huge reports whether asking for the accessibility tree would freeze the app noticeably.
func (d *DOM) Huge() bool { return d.size() > 10_000 }

func (d *DOM) size() int {
	count := 0
	for _, doc := range d.documents {
		count += len(doc.elements)
	}
	return count
}

// AskChromium takes roles, names and states from the accessibility tree.
func (d *DOM) AskChromium(ctx context.Context) error {
	calls := make([]*cdp.Call, len(d.documents))
	for i, doc := range d.documents {
		calls[i] = doc.frame.Session.Send(ctx, "Accessibility.getFullAXTree", cdp.Params{"frameId": doc.frame.ID})
	}
	for i, doc := range d.documents {
		if err := doc.addSemantics(ctx, calls[i]); err != nil && (i == 0 || !cdp.Gone(err)) {
			return err
		}
	}
	d.Source = FromARIA
	return nil
}

// Poor reports whether the accessibility tree lacks, or has no name for, most of the controls that show.
func (d *DOM) Poor() bool {
	controls, named, described := 0, 0, 0
	for e := range d.Root.all() {
		if e.ax != nil && e.Tag == tagText {
			described++
		}
		if e.Visible() && hasControlRole(e) {
			if controls++; e.ax != nil && tidy(e.ax.Name.Value) != "" {
				named++
			}
		}
	}
	return named*2 < controls || described == 0 && controls == 0 && len(d.text) > 0
}

// Live is what a DOM snapshot does not say.
type Live struct {
	Focused *Element
	// Marked are the checkboxes that are indeterminate, and the dialogs that are modal.
	Marked []*Element
	// PlainTags are custom elements that are known to give themselves no role. Derive adds to it.
	PlainTags []string
}

// Derive takes roles, names and states from the markup. Only about custom
// elements, which can have them without any attribute, does it ask Chromium.
func (d *DOM) Derive(ctx context.Context, live *Live) error {
	d.Source = FromDOM
	var tags []string
	custom := map[string][]*Element{}
	for _, doc := range d.documents {
		for i := range doc.elements {
			e := &doc.elements[i]
			if e.ax = nil; e.laidOut && e.isCustom() && !slices.Contains(live.PlainTags, e.Tag) && !e.has("role") {
				if custom[e.Tag] = append(custom[e.Tag], e); len(custom[e.Tag]) == 1 {
					tags = append(tags, e.Tag)
				}
			}
		}
	}
	if live.Focused != nil {
		live.Focused.live |= isFocused
	}
	for _, e := range live.Marked {
		e.live |= when(e.Tag == "input", isMixed) | when(e.Tag == "dialog", isModal)
	}
	for _, tag := range tags {
		// One stands for all of its kind, since a class sets its role in its constructor.
		first, rest := custom[tag][:1], custom[tag][1:]
		if err := askAbout(ctx, first); err != nil {
			return err
		}
		if node := first[0].ax; node != nil && node.Role.Value == "generic" || node == nil && !first[0].isConcealed() {
			live.PlainTags = append(live.PlainTags, tag)
		} else if err := askAbout(ctx, rest); err != nil {
			return err
		}
	}
	return nil
}

func askAbout(ctx context.Context, elements []*Element) error {
	calls := make([]*cdp.Call, len(elements))
	for i, e := range elements {
		calls[i] = e.Frame().Session.Send(ctx, "Accessibility.getPartialAXTree", cdp.Params{"backendNodeId": e.id, "fetchRelatives": false})
	}
	for i, e := range elements {
		if err := e.doc.addSemantics(ctx, calls[i]); err != nil && !cdp.Gone(err) {
			return err
		}
	}
	return nil
}

// reveals reports whether an aria-hidden element is shown all the same, because
// a person can see and operate what is in it.
func (d *DOM) reveals(e *Element) bool {
	if d.Source != FromDOM || e.editor != nil {
		return false
	}
	return e.text.size()*2 > len(d.text) || e.find(func(inner *Element) bool {
		return inner.OnScreen && inner.Visible() && inner.Box.Width > 2 && inner.Box.Height > 2 && hasControlRole(inner) && !inner.has("readonly")
	}) != nil
}

func (e *Element) isConcealed() bool {
	return e.closest(func(at *Element) bool { return at.isTrue("aria-hidden") || at.has("inert") }) != nil ||
		e.doc.root().find((*Element).isNativeModal) != nil
}

// Markable lists the frames that have a native checkbox or an open dialog, and
// says of each whether any of those is in a shadow root.
func (d *DOM) Markable() map[*Frame]bool {
	frames := map[*Frame]bool{}
	for _, doc := range d.documents {
		for i := range doc.elements {
			if e := &doc.elements[i]; e.Tag == "input" && e.inputType() == "checkbox" || e.Tag == "dialog" && e.has("open") {
				frames[doc.frame] = frames[doc.frame] || e.inRoot
			}
		}
	}
	return frames
}
