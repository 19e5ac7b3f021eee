package intent

import (
	"fmt"
	"slices"
	"strings"

	"agent-attach/render"
)

// changes is the diff between two screens, without the secrets that the page may have echoed.
func (t *task) changes(before, after *screen) render.Diff {
	old := before.lines()
	diff := render.Compare(old, render.Baseline(after.Root, old))
	for i, change := range diff.Changes {
		diff.Changes[i].Line = t.vars.hideSecrets(change.Line)
	}
	return diff
}

// realChanges leaves out lines that only gained or lost the focus.
func realChanges(diff render.Diff) []render.Change {
	balance := map[string]int{}
	for _, c := range diff.Changes {
		balance[render.Unfocused(c.Line)] += 2*score(c.Op == "+") - 1
	}
	var changes []render.Change
	for _, c := range diff.Changes {
		if c.Line = render.Unfocused(c.Line); balance[c.Line] != 0 {
			changes = append(changes, c)
		}
	}
	return changes
}

// summarize writes the few lines of a diff that matter most, for the next prompt.
func (l *loop) summarize(before, after *screen) string {
	const most = 5
	changes := realChanges(l.changes(before, after))
	if len(changes) == 0 {
		return "nothing\n"
	}
	goal, _ := l.vars.fill(l.goal)
	weight := func(c render.Change) int {
		role, _, _ := strings.Cut(c.Line, " ")
		return 3*score(isAbout(c.Line, goal)) + 2*score(among(role, "status alert dialog alertdialog heading") || strings.HasSuffix(c.Line, "ed]")) + score(c.Op == "+")
	}
	slices.SortStableFunc(changes, func(a, b render.Change) int { return weight(b) - weight(a) })
	var out strings.Builder
	for _, c := range changes[:min(most, len(changes))] {
		if c.Op == "+" {
			out.WriteString("new: " + l.brief(c.Line) + "\n")
		} else {
			out.WriteString("gone: " + l.brief(withoutRef(c.Line)) + "\n") // or it would be taken for a ref to use
		}
	}
	if len(changes) > most {
		fmt.Fprintf(&out, "(and %d more)\n", len(changes)-most)
	}
	return out.String()
}

func withoutRef(line string) string {
	_, rest := render.CutRef(line)
	return rest
}
