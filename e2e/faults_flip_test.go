//go:build unix

package e2e

import (
	"regexp"
	"slices"
	"sync"
	"testing"
)

// A list that swaps two rows and swaps them back can be in one state for each
// check and in the other for the next, so that every two checks of a kind agree.
func TestFaultsAListThatFlipsBetweenCalls(t *testing.T) {
	a, random := newTrial(t, "list.html"), seeded()
	button := regexp.MustCompile(`(@e\d+) (button (?:"Delete" in )?"apple")`)
	items := []listItem{{1, "apple", "1"}, {2, "pear", "1"}}
	var mu sync.Mutex
	flipsLeft, landed := 0, 0
	a.meddle(func(call protocolCall) replacement {
		mu.Lock()
		defer mu.Unlock()
		// Between the two halves of a reading is where it matters most.
		if flipsLeft > 0 && matters(call) && (random.IntN(5) == 0 || call.Method == "Accessibility.getFullAXTree" && random.IntN(2) == 0) {
			flipsLeft--
			slices.Reverse(items)
			a.js(jsCall("draw", items, "recycled"), nil)
		}
		return nil
	})
	allow := func(flips int) {
		mu.Lock()
		defer mu.Unlock()
		flipsLeft = flips
	}
	rounds := 120 * *faultRounds
	for round := range rounds {
		layout := []string{"pictures", "named", "links"}[round%3]
		a.js(jsCall("reset", layout, items), nil)
		allow(round % 2)
		snapshot := a.ok("snapshot", "-i")
		found := button.FindStringSubmatch(snapshot)
		if found == nil {
			t.Fatalf("no button for the apple in\n%s", snapshot)
		}
		allow(4)
		answer := a.run("click", found[1+round/6%2]) // by its ref or by its line
		allow(0)
		var clicked []int
		a.js("finish()", &clicked)
		if landed += len(clicked); slices.Contains(clicked, 2) {
			t.Errorf("round %d reached the pear, in %s: %s", round, layout, answer)
		}
	}
	if landed*4 < rounds {
		t.Errorf("only %d of %d clicks landed", landed, rounds)
	}
}
