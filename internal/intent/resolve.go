package intent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/refs"
)

// lookFor reads the screen that a clause is about.
func (t *task) lookFor(ctx context.Context, c clause) (*screen, error) {
	var where place
	needsNoElement := slices.ContainsFunc(c.readings(), func(r reading) bool { return len(r.object) == 0 })
	switch {
	case t.current != nil && (t.on != nil || needsNoElement):
		where = t.current.place()
	case c.ref() != 0:
		where.follows = command.FollowRefs
	case needsNoElement:
		where.follows = command.FollowInput
	}
	s, err := look(ctx, t.call, where, nil)
	if err != nil {
		return nil, err
	}
	if t.current = s; where.id == "" {
		t.home = s.target.ID
	}
	return s, nil
}

// resolve finds what a clause means best: in the default target or, failing an
// exact match there, in any that is visible.
func (t *task) resolve(ctx context.Context, c clause) ([]match, error) {
	s, err := t.lookFor(ctx, c)
	if err != nil {
		return nil, err
	}
	found := t.matches(c, s, false)
	settled := slices.ContainsFunc(found, func(m match) bool { return m.exact || m.node == nil })
	if !settled && t.on == nil && c.ref() == 0 {
		for _, other := range s.others(ctx, t.call) {
			found = append(found, t.matches(c, other, false)...)
		}
	}
	return winners(found), nil
}

// matches tries each reading of a clause on what is in front of a modal, or else behind it.
func (t *task) matches(c clause, s *screen, blocked bool) (found []match) {
	nodes := s.Root.Filter(func(n *refs.Node) bool { return n.Blocked == blocked })
	meant := t.meantOn(s)
	var keys []match
	for _, r := range c.readings() {
		pointed := s.byRef(r.object.ref())
		if meant != nil && !slices.ContainsFunc(r.object, func(t token) bool { return !among(t.word(), "it this that here one "+kindWords(meant)) }) {
			pointed = meant
		}
		switch {
		case len(r.object) == 0 && !blocked:
			keys = append(keys, match{reading: r, screen: s, exact: !r.loose})
		case len(r.object) == 0:
		case pointed != nil && (pointed == meant || len(r.object) == 1) && r.accepts(pointed):
			found = append(found, match{reading: r, screen: s, node: pointed, exact: true, rank: rank{int(fitWhole) + 1}})
		default:
			found = append(found, t.matcher.find(r, s, nodes)...)
		}
	}
	if meant != nil {
		row := cmp.Or(around(meant, isRow), meant)
		near := func(m match) bool { return m.node == meant || isInside(m.node, meant) || isInside(m.node, row) }
		if found = refs.Prefer(found, near); len(t.result.Steps) == 0 && len(found) > 0 && !near(found[0]) {
			found = nil
		}
	}
	if len(keys) > 0 {
		return keysOrControls(keys[0], found)
	}
	if !blocked && len(winners(found)) == 0 {
		return slices.Concat(found, t.matcher.closers(c, s), confirmers(c, s))
	}
	return found
}

// meantOn finds the element of --on in a later reading of its screen.
func (t *task) meantOn(s *screen) *refs.Node {
	if t.on == nil {
		return nil
	}
	return first(s.Root.Filter(func(n *refs.Node) bool {
		return n.Key == t.on.Key && n.Role == t.on.Role && n.Context.Label == t.on.Context.Label
	}))
}

// keysOrControls settles "press Delete" where there is also a button of that name: it is for the user to say.
func keysOrControls(key match, controls []match) []match {
	name := strings.ToLower(key.action().value("key"))
	controls = slices.DeleteFunc(controls, func(m match) bool { return !m.exact })
	if len(controls) == 0 || among(name, "enter tab escape esc") {
		return []match{key}
	}
	controls = winners(controls)
	key.rank = controls[0].rank
	return append(controls, key)
}
