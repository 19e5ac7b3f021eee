package render

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"agent-attach/refs"
)

// Lasting writes a snapshot as a golden file has it: without refs, focus marks, or
// the names of targets that lasts does not accept.
func Lasting(s Snapshot, lasts func(target string) bool) []string {
	lines := make([]string, len(s.Rows))
	for i, row := range s.Rows {
		n := refs.Node{Identity: row.Node.Identity, Value: row.Node.Value}
		n.States = slices.DeleteFunc(slices.Clone(row.Node.States), func(state string) bool { return state == "focused" })
		if lasts(row.Node.Target) {
			n.Target = row.Node.Target
		}
		lines[i] = strings.Repeat("  ", row.Depth) + norm.NFC.String(line(&n, false))
	}
	return lines
}
