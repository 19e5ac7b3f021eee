package page

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/refs"
	"agent-attach/render"
)

// read captures the page's text, boxes and markup, and remembers the secret fields that it has.
func (p *Page) read(ctx context.Context) (*capture.DOM, error) { return p.readWhile(ctx, nil) }

func (p *Page) readWhile(ctx context.Context, meanwhile func()) (*capture.DOM, error) {
	if err := p.needsPage(); err != nil {
		return nil, err
	}
	dom, err := p.readWhole(ctx, capture.Options{
		Masked: p.saved.Masked, MaskedLike: p.saved.MaskedLike, Secrets: p.secrets, Terminal: p.terminalRows, Meanwhile: meanwhile,
	})
	if err != nil {
		return nil, err
	}
	p.top = dom.Frames[0]
	p.knowsSecrets = true
	p.Target.Title, p.Target.URL = p.secrets.Scrub(p.Target.Title), p.secrets.Scrub(p.Target.URL)
	var keys []refs.Key
	var like []string
	for _, field := range dom.Masked {
		if keys = append(keys, field.Key()); field.Signature() != "" {
			like = append(like, field.Signature())
		}
	}
	return dom, p.mask(ctx, keys, like)
}

// readWhole also has the content whose layout the page puts off until it comes near the screen.
func (p *Page) readWhole(ctx context.Context, options capture.Options) (*capture.DOM, error) {
	prepared := ""
	if p.presume(); p.top != nil && p.saved.Deferring == p.top.Doc && p.call(ctx, p.top, nil, "layOutAll") == nil {
		prepared = p.top.Doc
	}
	dom, err := capture.Read(ctx, p.frames, options)
	if err != nil {
		return nil, err
	}
	late := slices.DeleteFunc(dom.Deferring(), func(frame *capture.Frame) bool { return frame.Doc == prepared })
	if len(late) == 0 {
		return dom, nil
	}
	for _, frame := range late {
		if err := p.call(ctx, frame, nil, "layOutAll"); err != nil {
			return nil, err
		}
		if frame.Parent == nil {
			p.save(ctx, func(saved *refs.Page) { saved.Deferring = frame.Doc })
		}
	}
	return capture.Read(ctx, p.frames, options)
}

//go:embed js/entry/terminal.js
var terminalSource string

func (p *Page) terminalRows(ctx context.Context, terminal *capture.Element) (rows *capture.Rows) {
	session := terminal.Frame().Session
	p.holding[session] = true
	var held struct {
		Object cdp.Object `json:"object"`
	}
	var reply cdp.Evaluation
	if session.Call(ctx, "DOM.resolveNode", cdp.Params{"backendNodeId": terminal.Key().Node, "objectGroup": objectGroup}, &held) != nil ||
		session.Call(ctx, "Runtime.callFunctionOn", cdp.Params{"objectId": held.Object.ID, "functionDeclaration": terminalSource, "returnByValue": true, "silent": true}, &reply) != nil ||
		reply.Decode(&rows) != nil {
		return nil // the snapshot then says that it shows no rows
	}
	return rows
}

// tree builds the screen of a reading, with a node for each element to keep.
func (p *Page) tree(dom *capture.DOM, keep ...*capture.Element) *refs.Node {
	var guests []capture.Guest
	for _, t := range p.App.Targets {
		if t.ID != p.Target.ID {
			guests = append(guests, capture.Guest{Name: t.Name, URL: t.URL})
		}
	}
	return dom.Screen(guests, keep...)
}

// number gives refs to a screen, and to the extra nodes even if they cannot be operated.
func (p *Page) number(ctx context.Context, screen *refs.Node, extra ...*refs.Node) error {
	return p.Store.UpdateRefs(ctx, func(table *refs.Table) { table.Assign(screen, extra...) })
}

// Screen is the page as a tree with refs.
type Screen struct {
	Root *refs.Node
	// Scope is the node of the locator that Look was given, if any.
	Scope *refs.Node
	// Source is "aria" or "dom".
	Source  string
	printed bool // the target has had a snapshot
	dom     *capture.DOM
	began   time.Time // when it started to be read
}

// LookOptions say how to read the screen.
type LookOptions struct {
	Scope *refs.Locator // wait for this element, and find its node
	// Mode is one of Modes. Without one, the source of the last snapshot is kept.
	Mode string
	// ForDiff says that only some lines will be printed, which Show has to be told.
	ForDiff  bool
	Renumber bool // start the refs again from 1
}

// Look reads the screen and gives it refs.
func (p *Page) Look(ctx context.Context, options LookOptions) (*Screen, error) {
	var screen *Screen
	var scope []refs.Key
	f := finder{Page: p, reading: true}
	p.Store.ReadAhead()
	err := p.retry(ctx, func() (err error) {
		if options.Scope != nil {
			f.locator = *options.Scope
			e, err := f.one(ctx)
			if err == nil {
				err = p.identify(ctx, e)
			}
			if err != nil {
				return err
			}
			scope = []refs.Key{e.key}
		}
		screen, err = p.lookIn(ctx, capture.Source(options.Mode), scope...)
		if err == nil && scope != nil {
			if screen.Scope = screen.node(scope[0]); screen.Scope == nil {
				return NotYet(f.missing())
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	p.ShowedRefs = true
	return screen, p.Store.UpdateRefs(ctx, func(table *refs.Table) {
		if options.Renumber {
			*table = refs.Table{}
		}
		if table.Assign(screen.Root); !options.ForDiff {
			table.Printed, table.Shown = true, nil
		}
		screen.printed = table.Printed
	})
}

// Show makes the refs in a diff usable, even if the target has had no snapshot.
func (p *Page) Show(ctx context.Context, screen *Screen, diff render.Diff) error {
	if screen.printed || diff.Added == 0 {
		return nil
	}
	return p.Store.UpdateRefs(ctx, func(table *refs.Table) {
		for _, change := range diff.Changes {
			if ref, _ := render.CutRef(change.Line); ref != 0 {
				table.Show(ref)
			}
		}
	})
}

// lookKeeping reads the screen, with a node for each of the keys that is in it. It gives no refs.
func (p *Page) lookKeeping(ctx context.Context, keys ...refs.Key) (*Screen, error) {
	return p.lookIn(ctx, "", keys...)
}

func (p *Page) lookIn(ctx context.Context, mode capture.Source, keys ...refs.Key) (*Screen, error) {
	began := time.Now()
	dom, err := p.readMeaning(ctx, mode)
	if err != nil {
		return nil, err
	}
	var keep []*capture.Element
	for _, key := range keys {
		if e := dom.Element(key); e != nil {
			keep = append(keep, e)
		}
	}
	return &Screen{Root: p.tree(dom, keep...), Source: string(dom.Source), dom: dom, began: began}, nil
}

// node finds the line of a DOM node, or returns nil.
func (s *Screen) node(key refs.Key) *refs.Node {
	if e := s.dom.Element(key); e != nil {
		return e.Node()
	}
	return nil
}
