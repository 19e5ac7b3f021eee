package intent

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"agent-attach/refs"
	"agent-attach/render"
)

// relevance scores nodes by the words that they share with a text. A word that few nodes have counts for more.
func relevance(text string, nodes []*refs.Node) map[*refs.Node]float64 {
	own, near := make([][]string, len(nodes)), make([][]string, len(nodes))
	for i, n := range nodes {
		own[i], near[i] = refs.Words(says(n)+" "+n.Value), refs.Words(n.In+" "+n.Context.Label)
		if n.Name == "" {
			for _, called := range hintNames(n.Hint) {
				own[i] = append(own[i], called.words...)
			}
		}
	}
	scores := map[*refs.Node]float64{}
	for _, word := range keyWords(text) {
		weights := map[*refs.Node]float64{}
		for i, n := range nodes {
			if refs.HasWord(own[i], word) {
				weights[n] = 1 + 1/float64(len(own[i]))
			} else if refs.HasWord(near[i], word) {
				weights[n] = 0.7
			}
		}
		for n, weight := range weights {
			scores[n] += weight / math.Sqrt(float64(len(weights)))
		}
	}
	return scores
}

// related lists the reachable nodes of a kind that share words with a text, the closest first.
func (t *task) related(text string, s *screen, kind func(*refs.Node) bool) []*refs.Node {
	text, _ = t.vars.fill(text)
	nodes := s.reachable(kind)
	scores := relevance(text, nodes)
	nodes = slices.DeleteFunc(nodes, func(n *refs.Node) bool { return scores[n] == 0 })
	slices.SortStableFunc(nodes, func(a, b *refs.Node) int { return cmp.Compare(scores[b], scores[a]) })
	return nodes
}

// viewBudget is how much of a screen a prompt has, in bytes.
const viewBudget = 2000

// brief is a node's line for a prompt. It is concealed before it is shortened, so that no half of a secret is left.
func (t *task) brief(line string) string {
	const longest = 120
	return t.vars.quoted.ReplaceAllStringFunc(t.vars.concealLine(line), func(quoted string) string {
		if short := render.Shorten(quoted, longest); short != quoted {
			return strings.TrimRight(strings.TrimSuffix(short, "…"), `\`) + `…"`
		}
		return quoted
	})
}

// view writes the part of a screen that matters most to some words, within the
// budget and in reading order. fresh are the nodes that the last step brought.
func (t *task) view(s *screen, words string, fresh []*refs.Node) string {
	nodes := s.reachable(func(n *refs.Node) bool {
		repeats := len(n.Children) > 0 && !n.Heads && !n.Operable && !among(n.Role, "alert status") || n.Parent.Operable && n.Role == refs.RoleText
		return n.Operable || n.Heads || n.Name != "" && !repeats
	})
	words, _ = t.vars.fill(words)
	scores, isFresh := relevance(words, nodes), map[*refs.Node]bool{}
	for _, n := range fresh {
		isFresh[n] = true
	}
	meant, rowsSeen, worth := t.meantOn(s), map[*refs.Node]int{}, map[*refs.Node]float64{}
	for _, n := range nodes {
		worth[n] = 4*scores[n] + float64(score(n.Operable)+score(n.OnScreen)+score(isFresh[n])+score(isField(n))-score(n.Is("disabled")))
		switch row := around(n, isRow); {
		case n == meant || n.Is("focused") || n.Heads || among(n.Role, "alert status"):
			worth[n] += 10
		case row != nil:
			// The first rows show what a list is like; more of them would crowd out the rest of the screen.
			const sample = 6
			if rowsSeen[row.Parent]++; rowsSeen[row.Parent] > sample {
				if worth[n] = max(0, worth[n]-2.5); scores[n] < 0.2 {
					worth[n] = -1
				}
			}
		case around(n, func(above *refs.Node) bool { return isDialog(above) || above.Role == "menu" }) != nil:
			worth[n] += 3
		}
	}
	order := slices.Clone(nodes)
	slices.SortStableFunc(order, func(a, b *refs.Node) int { return cmp.Compare(worth[b], worth[a]) })
	kept, room := map[*refs.Node]string{}, viewBudget
	for _, n := range order {
		line := t.brief(render.Line(n))
		if room -= len(line) + 1; room < 0 || worth[n] < 0 {
			break
		}
		kept[n] = line
	}
	var out strings.Builder
	for _, n := range nodes {
		if line, found := kept[n]; found {
			out.WriteString(line + "\n")
		}
	}
	if hidden := len(nodes) - len(kept); hidden > 0 {
		fmt.Fprintf(&out, "(%s not shown; find shows others)\n", render.Count(hidden, "line"))
	}
	return out.String()
}

// mostlyNameless reports whether a picture would say more about a screen's controls than their lines do.
func (s *screen) mostlyNameless() bool {
	controls := s.reachable(operable)
	total := len(controls)
	return 2*len(slices.DeleteFunc(controls, func(n *refs.Node) bool { return n.Name != "" })) > total
}
