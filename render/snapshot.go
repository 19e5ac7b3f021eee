package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agent-attach/refs"
)

// View says how much of a screen to print. The zero value is all of it.
type View struct {
	Interactive bool       // only what can be operated
	Scope       *refs.Node // only this node and what is below it
	Depth       int        // only this many levels
	Viewport    bool       // only what is on screen
	MaxBytes    int        // at most this much, on-screen lines first
}

// MinBytes is the smallest MaxBytes that leaves room to say what was left out.
const MinBytes = 200

// Row is a printed node.
type Row struct {
	Node   *refs.Node
	Depth  int
	Text   string // without indentation
	parent int    // the row above which it is indented, or -1
}

// Snapshot is a screen as lines.
type Snapshot struct {
	Rows []Row
	// LeftOut says what is not among the rows and how to get it; "" if nothing.
	LeftOut string
}

func (s Snapshot) String() string {
	var out strings.Builder
	for _, row := range s.Rows {
		for range row.Depth {
			out.WriteString("  ")
		}
		out.WriteString(row.Text)
		out.WriteByte('\n')
	}
	out.WriteString(s.LeftOut)
	return strings.TrimSuffix(out.String(), "\n")
}

// Tree lays a screen out as a view asks.
func Tree(screen *refs.Node, view View) Snapshot {
	p := printer{view: view}
	if view.Scope != nil {
		p.add(view.Scope, 0, -1)
	} else {
		for _, child := range screen.Children {
			p.add(child, 0, -1)
		}
	}
	if view.MaxBytes > 0 {
		p.fit()
	}
	return Snapshot{Rows: p.rows, LeftOut: p.leftOut()}
}

type printer struct {
	view View
	rows []Row
	// The number of lines left out for each reason.
	blocked, offScreen, deep, overBudget int
}

func (p *printer) add(n *refs.Node, depth, parent int) {
	switch {
	case p.view.Interactive && !n.Operable && !n.Heads:
	case n.Blocked && (p.view.Scope == nil || !p.view.Scope.Blocked):
		p.blocked++
	case p.view.Viewport && !n.OnScreen:
		p.offScreen++
	case p.view.Depth > 0 && depth >= p.view.Depth:
		p.deep++
	default:
		p.rows = append(p.rows, Row{Node: n, Depth: depth, Text: line(n, n.Operable), parent: parent})
		if !p.view.Interactive || n.Heads {
			depth, parent = depth+1, len(p.rows)-1
		}
	}
	for _, child := range n.Children {
		p.add(child, depth, parent)
	}
}

// fit drops rows until the output is within MaxBytes. What is on screen stays
// first, controls before text, and a row never stays without those above it.
func (p *printer) fit() {
	size := func(i int) int { return 2*p.rows[i].Depth + len(p.rows[i].Text) + 1 }
	order, total := make([]int, len(p.rows)), len(p.leftOut())+1
	for i := range p.rows {
		order[i], total = i, total+size(i)
	}
	if total <= p.view.MaxBytes {
		return
	}
	rank := func(i int) int {
		switch n := p.rows[i].Node; {
		case n.OnScreen && (n.Operable || n.Heads):
			return 0
		case n.OnScreen:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })

	p.overBudget = len(p.rows) // the longest that the last line can get
	room := p.view.MaxBytes - len(p.leftOut()) - 1
	kept := make([]bool, len(p.rows))
	for _, i := range order {
		cost := 0
		for at := i; at >= 0 && !kept[at]; at = p.rows[at].parent {
			cost += size(at)
		}
		if cost > room {
			if cost > p.view.MaxBytes/4 {
				continue // one huge line should not crowd out the rest
			}
			break
		}
		room -= cost
		for at := i; at >= 0; at = p.rows[at].parent {
			kept[at] = true
		}
	}
	rows := p.rows[:0]
	for i, row := range p.rows {
		if kept[i] {
			rows = append(rows, row)
		}
	}
	p.rows, p.overBudget = rows, len(kept)-len(rows)
}

func (p *printer) leftOut() string {
	var parts []string
	for _, reason := range []struct {
		lines int
		why   string
	}{
		{p.blocked, "behind the modal"},
		{p.offScreen, "off screen; drop --viewport"},
		{p.deep, "deeper; raise --depth"},
		{p.overBudget, "more; raise --max-bytes, or use --scope or find"},
	} {
		if reason.lines > 0 {
			parts = append(parts, fmt.Sprintf("%s %s", Count(reason.lines, "line"), reason.why))
		}
	}
	if parts == nil {
		return ""
	}
	return "(left out: " + strings.Join(parts, ". ") + ")"
}

// Baseline writes the lines that a diff compares: the whole screen with its
// text, without indentation. Of what a modal blocks it keeps only the lines that
// were seen before, so that opening a dialog reads as the dialog's own lines.
func Baseline(screen *refs.Node, seen []string) []string {
	var known map[string]bool
	var lines []string
	for n := range screen.All() {
		if n == screen {
			continue
		}
		text := line(n, n.Operable)
		if n.Blocked && known == nil {
			known = make(map[string]bool, len(seen))
			for _, old := range seen {
				known[Unfocused(old)] = true
			}
		}
		if !n.Blocked || known[Unfocused(text)] {
			lines = append(lines, text)
		}
	}
	return lines
}
