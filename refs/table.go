package refs

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Entry is a ref as it is stored.
type Entry struct {
	Ref int `json:"ref"` // first, so that the store can search for it
	Identity
	// Single says that nothing else on the screen was like it, so it may move.
	Single bool `json:"single,omitempty"`
	// Left is 0 while it is on the screen, and otherwise says when it went: it is
	// the highest number that had been given out by then.
	Left int `json:"left,omitempty"`
	// X and Y are its middle, for saying what stands there once it is gone.
	X int `json:"x"`
	Y int `json:"y"`
	// Stored is when it was written, which only Lookup tells.
	Stored time.Time `json:"-"`
}

func (e *Entry) lastSeen() int { return cmp.Or(e.Left, math.MaxInt) }

// Table is the refs of one target.
type Table struct {
	Last    int // the highest number ever given out
	Entries []Entry
	// Printed says that a snapshot has shown the refs. Until then only those in
	// Shown can be used: any other number that a user has is from an earlier run of the app.
	Printed bool
	Shown   []int
}

// Show notes that a ref has been printed on its own.
func (t *Table) Show(ref int) {
	if !t.Printed && !slices.Contains(t.Shown, ref) {
		t.Shown = append(t.Shown, ref)
	}
}

// maxAbsent is how many refs are kept for elements that are not on the screen,
// so that a menu or a row gets its number back when it returns.
const maxAbsent = 2000

// Assign gives refs to the operable nodes of a screen and to the extra ones. A
// node keeps its number while it means the same; a number passes to another
// node only if exactly one element was, and exactly one is, like it.
func (t *Table) Assign(screen *Node, extra ...*Node) {
	nodes := screen.Filter(func(n *Node) bool { return n.Node != 0 })
	alike := make(map[likeness]int, len(nodes))
	for _, n := range nodes {
		n.Ref = 0
		alike[n.likeness()]++
	}
	single := func(n *Node) bool { return n.Name != "" && alike[n.likeness()] == 1 }

	owners := make([]*Node, len(t.Entries))
	t.keepNumbers(nodes, owners)
	t.moveNumbers(screen, nodes, owners, single)
	entryOf := func(n *Node) Entry {
		return Entry{Ref: n.Ref, Identity: n.Identity, Single: single(n), X: int(n.Box.X + n.Box.Width/2), Y: int(n.Box.Y + n.Box.Height/2)}
	}
	for i, n := range owners {
		if n != nil {
			t.Entries[i] = entryOf(n)
		} else if t.Entries[i].Left == 0 {
			t.Entries[i].Left = t.Last
		}
	}

	wanted := make(map[*Node]bool, len(extra))
	for _, n := range extra {
		wanted[n] = true
	}
	for _, n := range nodes {
		if n.Ref == 0 && (n.Operable || wanted[n]) {
			t.Last++
			n.Ref = t.Last
			t.Entries = append(t.Entries, entryOf(n))
		}
	}
	for _, n := range extra {
		t.Show(n.Ref)
	}
	t.forgetOldest()
}

func (t *Table) keepNumbers(nodes []*Node, owners []*Node) {
	byKey := make(map[Key][]int, len(t.Entries))
	for i := range t.Entries {
		byKey[t.Entries[i].Key] = append(byKey[t.Entries[i].Key], i)
	}
	for _, n := range nodes {
		best := -1
		for _, i := range byKey[n.Key] {
			if e := &t.Entries[i]; e.continues(&n.Identity) && (best < 0 || e.lastSeen() > t.Entries[best].lastSeen()) {
				best = i
			}
		}
		if best >= 0 {
			owners[best], n.Ref = n, t.Entries[best].Ref
		}
	}
}

func (t *Table) moveNumbers(screen *Node, nodes []*Node, owners []*Node, single func(*Node) bool) {
	free := map[likeness]int{}
	for i := range t.Entries {
		if e := &t.Entries[i]; owners[i] == nil && e.Single {
			free[e.likeness()] = i
		}
	}
	for _, n := range nodes {
		i, found := free[n.likeness()]
		if !found || n.Ref != 0 || !single(n) {
			continue
		}
		if home := t.Entries[i].Context.Home; home == n.Context.Home || screen.Shows == nil || !screen.Shows(Key{n.Doc, home}) {
			owners[i], n.Ref = n, t.Entries[i].Ref
		}
	}
}

func (t *Table) forgetOldest() {
	absent := 0
	for i := range t.Entries {
		if t.Entries[i].Left > 0 {
			absent++
		}
	}
	if absent <= maxAbsent {
		return
	}
	slices.SortStableFunc(t.Entries, func(a, b Entry) int { return cmp.Compare(b.lastSeen(), a.lastSeen()) })
	t.Entries = t.Entries[:len(t.Entries)-absent+maxAbsent]
	slices.SortFunc(t.Entries, func(a, b Entry) int { return cmp.Compare(a.Ref, b.Ref) })
}
