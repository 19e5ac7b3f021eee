//go:build unix

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// listItem is a row of list.html.
type listItem struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Size string `json:"size"`
}

type listState struct {
	Items []listItem `json:"items"`
	How   string     `json:"how"`
}

// liveList draws a list's mutations.
type liveList struct {
	*rapid.T
	layout string
	items  []listItem
	made   int
}

func newLiveList(t *rapid.T) *liveList {
	l := &liveList{T: t}
	l.layout = l.oneOf("layout", "table", "items", "plain", "cards", "links", "icons", "buttons", "checks", "pictures", "fields")
	for range rapid.IntRange(1, 6).Draw(t, "rows") {
		l.items = append(l.items, l.newItem())
	}
	return l
}

func (l *liveList) oneOf(what string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(l.T, what)
}

func (l *liveList) anyRow() int { return rapid.IntRange(0, len(l.items)-1).Draw(l.T, "row") }

// newItem has a name that differs from the others as little as real ones do.
func (l *liveList) newItem() listItem {
	l.made++
	name := l.oneOf("name", "file%d", "file1%d", "Report %d.txt", "milk %d")
	return listItem{l.made, fmt.Sprintf(name, l.made), l.oneOf("size", "1", "2", "12", "3 kB")}
}

func (l *liveList) mutate() listState {
	l.items = slices.Clone(l.items)
	switch at := l.anyRow(); l.oneOf("mutation", "insert", "remove", "sort", "scroll", "duplicate", "redraw") {
	case "insert":
		l.items = slices.Insert(l.items, at, l.newItem())
	case "remove":
		if len(l.items) > 1 {
			l.items = slices.Delete(l.items, at, at+1)
		}
	case "sort":
		l.items = rapid.Permutation(l.items).Draw(l.T, "order")
	case "scroll":
		l.items = append(l.items[1:], l.newItem())
	case "duplicate":
		twin := l.newItem()
		twin.Name = l.items[l.anyRow()].Name
		l.items = slices.Insert(l.items, at, twin)
	}
	return listState{l.items, l.oneOf("drawing", "keyed", "recycled", "anew")}
}

func (l *liveList) mutations() []listState {
	states := make([]listState, rapid.IntRange(1, 4).Draw(l.T, "mutations"))
	for i := range states {
		states[i] = l.mutate()
	}
	return states
}

// passesFor reports whether nobody who looks at the screen could tell that an item
// is not the one that was meant: it looks the same, or like that one with a new size.
// While the click is under way, only the row itself can be looked at.
func (l *liveList) passesFor(meant listItem, id int, states []listState, underWay bool) bool {
	gone := slices.ContainsFunc(states, func(s listState) bool { return !slices.Contains(s.Items, meant) })
	keyed := !slices.ContainsFunc(states[1:], func(s listState) bool { return s.How != "keyed" })
	showsSize := slices.Contains([]string{"table", "items", "plain"}, l.layout)
	for _, state := range states {
		for _, item := range state.Items {
			if item.ID == id && item.Name == meant.Name {
				return gone || !keyed && (item.Size == meant.Size || !showsSize || underWay)
			}
		}
	}
	return false
}

func jsCall(function string, args ...any) string {
	encoded, _ := json.Marshal(args)
	return function + "(..." + string(encoded) + ")"
}

// checkProperty is rapid.Check with the suite's seed, and leaves no files.
func checkProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		must(t, flag.Set("rapid.seed", strconv.FormatUint(*faultSeed, 10)))
	}
	must(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, property)
}

// batchAnswer is the part of a batch's answer that these tests read.
type batchAnswer struct {
	OK  bool
	raw string
}

func (d *dialogue) step(words ...string) batchAnswer {
	answer := batchAnswer{raw: d.ask(words)}
	must(d.t, json.Unmarshal([]byte(answer.raw), &answer))
	return answer
}

func TestFaultsNoClickReachesAnotherRow(t *testing.T) {
	a := newTrial(t, "list.html")
	batch := a.converse("batch", "--json", "--keep-going", "--timeout", "10s")
	tried, landed := 0, 0
	checkProperty(t, func(t *rapid.T) {
		l := newLiveList(t)
		a.js(jsCall("reset", l.layout, l.items), nil)
		for range 3 {
			buttons := refsOf(a.ok("snapshot", "-i"), `button "Delete"`)
			if len(buttons) != len(l.items) {
				t.Fatalf("%d buttons for %v", len(buttons), l.items)
			}
			at, before := l.anyRow(), listState{Items: l.items}
			meant, states := before.Items[at], l.mutations()
			when := l.oneOf("when", "now", "now", "now", "ticking", "mousemove", "mousedown")
			a.js(jsCall("change", states, when), nil)
			answer := batch.step("click", buttons[at])

			var clicked []int
			a.js("finish()", &clicked)
			story := fmt.Sprintf("%s: meant %v of %v, then (%s) %v; clicked %v: %s", l.layout, meant, before.Items, when, states, clicked, answer.raw)
			switch {
			case len(clicked) > 1:
				t.Fatal("clicked twice in", story)
			case len(clicked) == 1 && clicked[0] != meant.ID && !l.passesFor(meant, clicked[0], append([]listState{before}, states...), when != "now"):
				t.Fatal("wrong element in", story)
			case len(clicked) == 1 && !answer.OK:
				t.Fatal("a click that landed was refused in", story)
			case len(clicked) == 0 && answer.OK && when != "mousedown" && when != "ticking": // a row that goes when pressed has acted on the press
				t.Fatal("false success in", story)
			}
			tried, landed = tried+1, landed+len(clicked)
			a.js(jsCall("draw", l.items, "keyed"), nil)
		}
	})
	// Refusing everything would be safe too.
	if t.Logf("%d clicks: %d landed, the others were refused", tried, landed); landed*4 < tried {
		t.Error("too few landed")
	}
}

func TestFaultsBaselinePlusDiffIsTheNewSnapshot(t *testing.T) {
	a := newTrial(t, "list.html")
	// A diff has no indentation, and does not say where a line that was added goes.
	lines := func(text string) (all []string) {
		for line := range strings.Lines(text) {
			all = append(all, strings.TrimSpace(line))
		}
		slices.Sort(all)
		return all
	}
	checkProperty(t, func(t *rapid.T) {
		l := newLiveList(t)
		a.js(jsCall("reset", l.layout, l.items), nil)
		patched := lines(a.ok("snapshot"))
		a.js(jsCall("change", l.mutations(), "now"), nil)
		diff := a.ok("diff", "snapshot")
		for _, change := range lines(diff) {
			line := strings.TrimSpace(change[1:])
			switch at := slices.Index(patched, line); {
			case change[0] == '+':
				patched = append(patched, line)
			case change[0] == '-' && at >= 0:
				patched = slices.Delete(patched, at, at+1)
			}
		}
		slices.Sort(patched)
		if now := a.ok("snapshot"); !slices.Equal(patched, lines(now)) {
			t.Fatalf("the diff\n%s\ngives\n%s\n\nbut the screen is\n%s", diff, strings.Join(patched, "\n"), now)
		}
	})
}

func TestFaultsAUniqueLineFindsItsOwnNode(t *testing.T) {
	a := newTrial(t, "list.html")
	checkProperty(t, func(t *rapid.T) {
		l := newLiveList(t)
		l.mutations()
		a.js(jsCall("reset", l.layout, l.items), nil)
		snapshot := a.ok("snapshot", "-i")
		var want, steps []string
		for line := range strings.Lines(snapshot) {
			ref, locator, _ := strings.Cut(strings.TrimSpace(line), " ")
			// A line that is the start of another fits both.
			if strings.Count(snapshot, " "+locator) == 1 && strings.Contains(locator, `"`) {
				step, _ := json.Marshal([]string{"find", locator})
				want, steps = append(want, ref), append(steps, string(step))
			}
		}
		a.write("steps", strings.Join(steps, "\n"))
		if found := a.ok("batch", "steps"); !slices.Equal(refsOf(found, ""), want) {
			t.Fatalf("the lines of\n%s\nfound\n%s", snapshot, found)
		}
	})
}
