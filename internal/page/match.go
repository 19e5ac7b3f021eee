package page

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// matches are the elements that a locator fits: the visible ones, or else the hidden ones.
type matches struct {
	count, visible int
	total          int                // with hidden ones
	held           []*element         // from a selector; only the first few
	elements       []*capture.Element // from a reading of the screen
}

// match finds all that a locator other than a ref fits. Closed shadow roots are
// searched for a selector if nothing else matches, or if thorough is set.
func (f *finder) match(ctx context.Context, thorough bool) (matches, error) {
	locator := f.locator
	if locator.By == refs.ByCSS {
		found, err := f.query(ctx, thorough)
		line, isLine := locator.AsLine()
		if !isLine || err == nil && found.count > 0 || err != nil && !fault.Is(err, fault.Usage) {
			return found, err
		}
		locator = line
	}
	if locator.By == refs.ByTestID { // it takes a reading only to choose among several, or to explain that there is none
		if found, err := f.query(ctx, true); err != nil || found.total == 1 || found.total == 0 && f.quiet {
			return found, err
		}
	}
	read := f.read
	if locator.By == refs.ByLine {
		read = func(ctx context.Context) (*capture.DOM, error) { return f.readMeaning(ctx, "") }
	}
	dom, err := read(ctx)
	if err != nil {
		return matches{}, err
	}
	var elements []*capture.Element
	if locator.By == refs.ByLine {
		screen := f.tree(dom)
		for _, n := range locator.Line.Match(screen) {
			if e := dom.Element(n.Key); e != nil {
				elements = append(elements, e)
			}
		}
		if elements == nil && !f.quiet {
			f.near = locator.Line.Near(screen)
		}
	} else if elements = dom.Match(locator); len(elements) > 0 {
		f.tree(dom, elements...)
	}
	f.virtual = len(elements) == 0 && !f.quiet && dom.HasVirtualList()
	found := matches{total: len(elements)}
	elements = refs.Prefer(elements, (*capture.Element).Reachable)
	found.elements = refs.Prefer(elements, func(e *capture.Element) bool { return e.Node() != nil && !e.Node().Blocked })
	if found.count = len(found.elements); found.count > 0 && found.elements[0].Reachable() {
		found.visible = found.count
	}
	return found, nil
}

func (f *finder) query(ctx context.Context, thorough bool) (found matches, err error) {
	if !thorough {
		if found, err = f.queryFrames(ctx, nil); err != nil || found.visible > 0 {
			return found, err
		}
	}
	// Finding them is too dear for each turn of a wait.
	if began := time.Now(); began.After(f.closedUntil) {
		if f.closedRoots, err = f.findClosedRoots(ctx); err != nil {
			return matches{}, err
		}
		f.closedUntil = time.Now().Add(10 * time.Since(began))
	}
	if !thorough && len(f.closedRoots) == 0 {
		return found, nil
	}
	return f.queryFrames(ctx, f.closedRoots)
}

// findClosedRoots gives a node in each closed shadow root, by document.
func (p *Page) findClosedRoots(ctx context.Context) (map[string][]int, error) {
	if may, err := p.mayHaveClosedRoots(ctx); err != nil || !may {
		return nil, err
	}
	dom, err := p.read(ctx)
	if err != nil {
		return nil, err
	}
	roots := map[string][]int{}
	for _, e := range dom.ClosedRoots() {
		roots[e.Key().Doc] = append(roots[e.Key().Doc], e.Key().Node)
	}
	return roots, nil
}

func (f *finder) queryFrames(ctx context.Context, closed map[string][]int) (matches, error) {
	var found matches
	var visible, hidden []*element
	err := f.eachFrame(ctx, func(frame *capture.Frame) error {
		total, shown, held, err := f.queryFrame(ctx, frame, closed[frame.Doc])
		if err == nil && shown > 0 && frame.Parent != nil {
			var at place
			if at, err = f.outward(ctx, frame, spot{}, false); at.Problem == problemHidden {
				shown = 0
			}
		}
		if err != nil {
			return err
		}
		found.total, found.visible = found.total+total, found.visible+shown
		if shown > 0 {
			visible = append(visible, held...)
		} else {
			hidden = append(hidden, held...)
		}
		return nil
	})
	if found.held, found.count = visible, found.visible; found.visible == 0 {
		found.held, found.count = hidden, found.total
	}
	return found, err
}

func (f *finder) queryFrame(ctx context.Context, frame *capture.Frame, closed []int) (total, visible int, held []*element, err error) {
	roots, err := f.resolve(ctx, frame, closed...)
	if err != nil {
		return 0, 0, nil, err
	}
	call, err := f.start(ctx, frame, false, "query", append([]any{f.locator.Selector(), cmp.Or(f.most, mostListed)}, roots...)...)
	if err != nil {
		return 0, 0, nil, err
	}
	counts, held, err := f.itemsOf(ctx, frame, call)
	if err != nil {
		return 0, 0, nil, err
	}
	if len(counts) != 2 {
		return 0, 0, nil, fault.New(fault.Usage, "%s is not a valid CSS selector, nor any other locator", render.Quote(f.locator.Text)).
			WithHint("for words on the screen use %s", render.Quote("text="+f.locator.Text))
	}
	return counts[0], counts[1], held, nil
}

// mostListed is how many candidates an error lists.
const mostListed = 10

func (f *finder) ambiguous(ctx context.Context, found matches) error {
	nodes, err := f.numbered(ctx, found, mostListed)
	if err != nil {
		return err
	}
	lines := render.Lines(nodes)
	if found.count > len(lines) {
		lines = append(lines, fmt.Sprintf("and %d more", found.count-len(lines)))
	}
	err = fault.New(fault.Ambiguous, "%s matches %d elements", f.locator, found.count).
		WithDetails(lines...).WithHint("use one of these refs, or a longer locator")
	if len(nodes) < min(found.count, mostListed) { // some have gone since, so the list could mislead
		return NotYet(err)
	}
	return err
}

// numbered returns the lines of the first matches, with refs.
func (f *finder) numbered(ctx context.Context, found matches, limit int) ([]*refs.Node, error) {
	var keys []refs.Key
	for _, e := range found.held[:min(limit, len(found.held))] {
		if err := f.identify(ctx, e); err != nil {
			return nil, err
		}
		keys = append(keys, e.key)
	}
	for _, e := range found.elements[:min(limit, len(found.elements))] {
		keys = append(keys, e.Key())
	}
	screen, err := f.lookKeeping(ctx, keys...)
	if err != nil {
		return nil, err
	}
	var nodes []*refs.Node
	for _, key := range keys {
		if n := screen.node(key); n != nil {
			if nodes = append(nodes, n); !n.Operable && n.Parent != nil { // such lines are otherwise often alike
				n.In = render.Shorten(cmp.Or(n.Parent.Name, strings.Join(n.Labels[:min(1, len(n.Labels))], "")), 80)
			}
		}
	}
	f.ShowedRefs = true
	return nodes, f.number(ctx, screen.Root, nodes...)
}
