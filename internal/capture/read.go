// Package capture owns the way from a live page to a tree of refs nodes. One
// DOM snapshot a process gives structure, text and boxes; roles, names and states
// come from Chromium's accessibility tree or from that markup. It runs no code
// in the page.
package capture

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"agent-attach/cdp"
	"agent-attach/refs"
)

// Options say what Read needs to know and to find out.
type Options struct {
	// Masked are fields that were secret in an earlier call.
	Masked []refs.Key
	// MaskedLike are their signatures.
	MaskedLike []string
	// Secrets learns the values of secret fields, and is masked in all text.
	Secrets *refs.Secrets
	// Terminal reads a terminal that draws on a canvas. It returns nil if it cannot.
	Terminal func(context.Context, *Element) *Rows
	// Meanwhile, if set, runs while the page's answer is on its way and being decoded.
	Meanwhile func()
}

// Rows is the text of a terminal.
type Rows struct {
	Text  string `json:"text"`
	Whole bool   `json:"whole"` // nothing has scrolled out of view
}

// DOM is one reading of a page with all its frames and shadow roots.
type DOM struct {
	Root   *Element
	Frames []*Frame
	// Source is set by AskChromium or Derive.
	Source Source
	// Masked are the fields whose values are secret.
	Masked []*Element

	documents []*document
	secrets   *refs.Secrets
	text      []byte // all rendered text; each element knows its range
}

// Read captures the page. If a document is replaced meanwhile, the error is one
// for which cdp.Gone holds. AskChromium or Derive comes after it; isDisputed
// notices a change in between.
func Read(ctx context.Context, frames *Frames, options Options) (*DOM, error) {
	// The page's own process is read without waiting to learn what frames there are.
	listing := frames.ask(ctx, frames.conn.Session(""))
	own := startReading(ctx, listing.session)
	list, err := frames.below(ctx, ctx, listing, nil)
	if err != nil {
		return nil, err
	}
	documents := make([][]*document, len(list))
	owners, errs := make([]int, len(list)), make([]error, len(list))
	var read sync.WaitGroup
	for i, frame := range list {
		switch {
		case i == 0:
			read.Go(func() { documents[i], errs[i] = own.finish(ctx, list) })
			continue
		case !frame.Remote():
			continue
		case frame.Err == nil:
			read.Go(func() { documents[i], errs[i] = startReading(ctx, frame.Session).finish(ctx, list) })
		}
		read.Go(func() { owners[i], _ = frame.Owner(ctx) }) // without one it has gone, or is shown as unreadable
	}
	if options.Meanwhile != nil {
		options.Meanwhile()
	}
	read.Wait()
	if err := cmp.Or(errs[0], context.Cause(ctx), frames.conn.Err()); err != nil {
		return nil, err
	}
	for i, err := range errs {
		if err != nil {
			list[i].Err = err
		}
	}

	d := &DOM{Frames: list, documents: slices.Concat(documents...), secrets: options.Secrets}
	d.Root = d.documents[0].root()
	d.join(owners)
	d.findSecrets(options.Masked, options.MaskedLike)
	d.locate(d.Root, clips{})
	for _, doc := range d.documents {
		doc.findEditors(func(e *Element) *Rows { return options.Terminal(ctx, e) })
	}
	d.collectText()
	return d, nil
}

// reading is the calls that read the documents of one process.
type reading struct {
	session         cdp.Session
	snapshot, after *cdp.Call
}

func startReading(ctx context.Context, session cdp.Session) reading {
	snapshot := session.Send(ctx, "DOMSnapshot.captureSnapshot", cdp.Params{"computedStyles": styleNames})
	return reading{session, snapshot, session.Send(ctx, "Page.getFrameTree", nil)}
}

// finish returns the documents, the session's own first, if they are still those that were listed.
func (r reading) finish(ctx context.Context, all []*Frame) ([]*document, error) {
	var reply domSnapshot
	if err := r.snapshot.Wait(ctx, &reply); err != nil {
		return nil, err
	}
	documents, err := reply.decode(all)
	if err != nil {
		return nil, err
	}
	tree, err := awaitTree(ctx, r.after)
	if err != nil {
		return nil, err
	}
	now := tree.flatten(r.session, nil)
	for _, doc := range documents {
		if frame := FrameByID(now, doc.frame.ID); frame != nil && frame.Doc != doc.frame.Doc {
			return nil, cdp.ErrNoContext
		}
	}
	return documents, nil
}

// join hangs each out-of-process document below its iframe element, whose node id is in owners.
func (d *DOM) join(owners []int) {
	for i, frame := range d.Frames {
		for _, doc := range d.documents {
			if owners[i] == 0 || doc.frame.Session != frame.Parent.Session {
				continue
			}
			if owner := doc.byNode(owners[i]); owner != nil {
				d.hang(frame, owner)
			}
		}
	}
}

func (d *DOM) hang(frame *Frame, owner *Element) {
	for _, doc := range d.documents {
		if doc.frame == frame {
			owner.adopt(doc.root())
			return
		}
	}
	owner.unreadable = true
}

// findSecrets marks password fields and those that were secret before.
func (d *DOM) findSecrets(known []refs.Key, like []string) {
	for _, doc := range d.documents {
		for i := range doc.elements {
			e := &doc.elements[i]
			if e.isPassword() || len(known) > 0 && slices.Contains(known, e.Key()) ||
				len(like) > 0 && (e.Tag == "input" || e.Tag == "textarea") && slices.Contains(like, e.Signature()) {
				e.masked = true
				d.Masked = append(d.Masked, e)
				if d.secrets.Add(e.value); e.isContentEditable() && e.isPassword() {
					d.secrets.Add(source(e))
				}
			}
		}
	}
}

// isPassword also knows the fields that only a style draws as dots.
func (e *Element) isPassword() bool {
	return e.Tag == "input" && e.inputType() == "password" ||
		cmp.Or(e.style(textSecurity), "none") != "none" && e.isElement() && (isField(e.domRole()) || e.isContentEditable())
}

// Signature is the same for a field and for the one that the app draws in its
// place, as it may when it reveals a password. It is "" if nothing names the field.
func (e *Element) Signature() string {
	name := cmp.Or(e.Attr("name"), e.ownLabel(), e.Attr("placeholder"), e.Attr("id"))
	if name == "" {
		return ""
	}
	return fmt.Sprintf("%s/%08x", e.doc.frame.Doc, checksum(name))
}

// Element finds the element that a key names, or returns nil.
func (d *DOM) Element(key refs.Key) *Element {
	for _, doc := range d.documents {
		if doc.frame.Doc == key.Doc {
			if e := doc.byNode(key.Node); e != nil {
				return e
			}
		}
	}
	return nil
}

// ClosedRoots returns one element from inside each closed shadow root, which is
// the only way for in-page code to reach that root.
func (d *DOM) ClosedRoots() []*Element {
	var found []*Element
	for e := range d.Root.all() {
		for child := e.first; child != nil; child = child.next {
			// A root's first child follows a host that is outside it, or is nested in another root.
			if child.inClosedRoot && child.isElement() && (!e.inClosedRoot || e.isCustom()) {
				found = append(found, child)
				break
			}
		}
	}
	return found
}

// Repeats finds where the page shows a secret outside its field: the smallest nodes that have all of it.
func (d *DOM) Repeats() (found []*Element) {
	tells := func(text string) bool { return d.secrets.Scrub(text) != text }
	for e := range d.Root.all() {
		if (e.Tag == "input" || e.Tag == "textarea") && !e.masked && tells(e.value) {
			found = append(found, e)
		}
	}
	var search func(*Element) bool
	search = func(e *Element) bool {
		if !tells(d.raw(e.text)) {
			return false
		}
		inside := false
		for child := range e.children() {
			inside = search(child) || inside
		}
		if !inside {
			found = append(found, e.closest(func(at *Element) bool { return at.Tag[0] != ':' }))
		}
		return true
	}
	search(d.Root)
	return found
}
