package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Change is a line that one of two screens has and the other lacks.
type Change struct {
	Op   string `json:"op"` // "-" or "+"
	Line string `json:"line"`
	// At is the line's index: in the old screen if removed, in the new if added.
	At int `json:"at"`
}

// Diff is the difference between two screens.
type Diff struct {
	Changes []Change `json:"changes"`
	Removed int      `json:"removed"`
	Added   int      `json:"added"`
	// Brief has the text say less about what is gone, which its reader has seen already.
	Brief bool `json:"-"`
}

// Compare finds the lines that were removed and added.
func Compare(before, after []string) Diff {
	// A line that only one side has cannot be common. Leaving those out first
	// keeps a wholly new screen from costing quadratic time.
	old, oldAt := shared(before, after)
	now, nowAt := shared(after, before)
	codes := map[string]rune{}
	encode := func(lines []string) []rune {
		out := make([]rune, len(lines))
		for i, text := range lines {
			if codes[text] == 0 {
				codes[text] = 0xE000 + rune(len(codes)) // above the surrogates, which would not survive as a string
			}
			out[i] = codes[text]
		}
		return out
	}

	diff := Diff{Changes: []Change{}}
	nextOld, nextNew := 0, 0
	changesUpTo := func(oldEnd, newEnd int) {
		for ; nextOld < oldEnd; nextOld++ {
			diff.Changes, diff.Removed = append(diff.Changes, Change{"-", before[nextOld], nextOld}), diff.Removed+1
		}
		for ; nextNew < newEnd; nextNew++ {
			diff.Changes, diff.Added = append(diff.Changes, Change{"+", after[nextNew], nextNew}), diff.Added+1
		}
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a timeout would silently coarsen the result
	i, j := 0, 0
	for _, run := range differ.DiffMainRunes(encode(old), encode(now), false) {
		for range run.Text {
			if run.Type == diffmatchpatch.DiffEqual {
				changesUpTo(oldAt[i], nowAt[j])
				nextOld, nextNew = nextOld+1, nextNew+1
			}
			if run.Type != diffmatchpatch.DiffInsert {
				i++
			}
			if run.Type != diffmatchpatch.DiffDelete {
				j++
			}
		}
	}
	changesUpTo(len(before), len(after))
	return diff
}

// shared returns those of lines that other has too, and where they are.
func shared(lines, other []string) (kept []string, at []int) {
	has := make(map[string]bool, len(other))
	for _, text := range other {
		has[text] = true
	}
	for i, text := range lines {
		if has[text] {
			kept, at = append(kept, text), append(at, i)
		}
	}
	return kept, at
}

// Empty reports whether the screens are the same.
func (d Diff) Empty() bool { return len(d.Changes) == 0 }

func (d Diff) String() string {
	if d.Empty() {
		return "(no changes)"
	}
	var out strings.Builder
	const longestRun, keptOfRun, longestLine = 12, 4, 60
	for rest := d.Changes; len(rest) > 0; {
		run := slices.IndexFunc(rest, func(c Change) bool { return c.Op != rest[0].Op })
		if run < 0 {
			run = len(rest)
		}
		brief := d.Brief && rest[0].Op == "-"
		for i, change := range rest[:run] {
			if brief && run > longestRun && i == keptOfRun {
				fmt.Fprintf(&out, "- … and %d more lines\n", run-keptOfRun)
				break
			}
			if brief && len(change.Line) > 2*longestLine {
				change.Line = Shorten(change.Line, longestLine)
			}
			out.WriteString(change.Op + " " + change.Line + "\n")
		}
		rest = rest[run:]
	}
	fmt.Fprintf(&out, "(%d removed, %d added)", d.Removed, d.Added)
	return out.String()
}

// Without is the diff of the lines that ignored does not accept.
func (d Diff) Without(ignored func(line string) bool) Diff {
	kept := Diff{Changes: slices.DeleteFunc(slices.Clone(d.Changes), func(change Change) bool { return ignored(change.Line) })}
	for _, change := range kept.Changes {
		if change.Op == "-" {
			kept.Removed++
		} else {
			kept.Added++
		}
	}
	return kept
}
