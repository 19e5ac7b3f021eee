package render

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"agent-attach/refs"
)

func TestALineFindsItsOwnNodeWhateverItSays(t *testing.T) {
	for _, name := range []string{`a "b" \n`, "two\nlines\x1b[2J\u009b\u2028\u202e", "👩‍🚀 in \"x\"", `] [checked`, "'"} {
		n := &refs.Node{Identity: refs.Identity{Role: "button", Name: name, In: name}, Value: name, States: []string{"focused"}}
		line := Line(n)
		if strings.ContainsFunc(line, unsafe) {
			t.Errorf("%q has a control code", line)
		}
		locator, err := refs.ParseLocator(line)
		if found := locator.Line.Match(&refs.Node{Children: []*refs.Node{n}}); err != nil || len(found) != 1 {
			t.Errorf("%s does not find its node (%v)", line, err)
		}
	}
}

func apply(before []string, diff Diff) []string {
	after := slices.Clone(before)
	for _, change := range slices.Backward(diff.Changes) {
		if change.Op == "-" {
			after = slices.Delete(after, change.At, change.At+1)
		}
	}
	for _, change := range diff.Changes {
		if change.Op == "+" {
			after = slices.Insert(after, change.At, change.Line)
		}
	}
	return after
}

func TestBaselinePlusDiffGivesTheNewScreen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := func() []string {
		out := make([]string, random.IntN(30))
		for i := range out {
			out[i] = fmt.Sprint("line ", random.IntN(20))
		}
		return out
	}
	for range 500 {
		before, after := lines(), lines()
		if got := apply(before, Compare(before, after)); !slices.Equal(got, after) {
			t.Fatalf("from %q: got %q, want %q", before, got, after)
		}
	}
}

func TestADiffOfManyLinesStaysExact(t *testing.T) {
	before := make([]string, 250_000)
	for i := range before {
		before[i] = fmt.Sprint(i)
	}
	after := slices.Clone(before)
	after[70_000], after[200_000] = "new", "70000"
	if diff := Compare(before, after); diff.Removed != 2 || diff.Added != 2 || !slices.Equal(apply(before, diff), after) {
		t.Errorf("got %d removed and %d added", diff.Removed, diff.Added)
	}
}

func TestMaxBytesIsNeverExceededAndKeepsWhatIsOnScreen(t *testing.T) {
	list := &refs.Node{Identity: refs.Identity{Role: "list"}}
	for i := range 200 {
		list.Children = append(list.Children, &refs.Node{Identity: refs.Identity{Role: "button", Name: fmt.Sprint("né ", i)}, Ref: i + 1, Operable: true, OnScreen: i == 150})
	}
	for limit := MinBytes; limit < 3000; limit += 37 {
		text := Tree(&refs.Node{Children: []*refs.Node{list}}, View{MaxBytes: limit}).String() + "\n"
		if len(text) > limit || !strings.HasPrefix(text, "list\n") || !strings.Contains(text, "né 150") || !strings.Contains(text, "left out") {
			t.Fatalf("%d bytes for a limit of %d:\n%s", len(text), limit, text)
		}
	}
}

func TestLabelsNeverHideEachOther(t *testing.T) {
	var marks []Mark
	for i := range 150 {
		marks = append(marks, Mark{Ref: 990 + i, Box: refs.Box{X: float64(i % 10 * 6), Y: float64(i / 10 * 6), Width: 6, Height: 6}})
	}
	shot := image.NewRGBA(image.Rect(0, 0, 1200, 900))
	labels, err := NewPicture(shot, refs.Box{Width: 800, Height: 600}).Annotate(marks, nil)
	if err != nil || len(labels) != len(marks) {
		t.Fatalf("got %d labels, %v", len(labels), err)
	}
	for i, label := range labels {
		if !label.In(shot.Rect) || slices.ContainsFunc(labels[:i], label.Overlaps) {
			t.Fatalf("label %d at %v is hidden or outside", i, label)
		}
	}
}

func TestALabelStaysOffItsNeighbours(t *testing.T) {
	above, below := refs.Box{X: 50, Y: 50, Width: 60, Height: 20}, refs.Box{X: 50, Y: 72, Width: 60, Height: 20}
	picture := NewPicture(image.NewRGBA(image.Rect(0, 0, 200, 200)), refs.Box{Width: 200, Height: 200})
	if labels, err := picture.Annotate([]Mark{{1, above}, {2, below}}, nil); err != nil || labels[1].Overlaps(picture.pixels(above)) {
		t.Errorf("got %v, %v", labels, err)
	}
}

func TestABriefDiffCountsWhatIsGoneAndKeepsWhatIsNew(t *testing.T) {
	var before, after []string
	for i := range 20 {
		before, after = append(before, fmt.Sprint("old ", i)), append(after, fmt.Sprint("new ", i))
	}
	diff := Compare(before, after)
	diff.Brief = true
	want := "- old 0\n- old 1\n- old 2\n- old 3\n- … and 16 more lines\n+ " + strings.Join(after, "\n+ ") + "\n(20 removed, 20 added)"
	if got := diff.String(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAPNGDecodesToItsPixels(t *testing.T) {
	whole := image.NewRGBA(image.Rect(0, 0, 37, 23))
	for i := range whole.Pix {
		if whole.Pix[i] = byte(i * i / 7); i%4 == 3 {
			whole.Pix[i] = 0xff
		}
	}
	part, _ := whole.SubImage(image.Rect(5, 3, 30, 20)).(*image.RGBA)
	decoded, err := png.Decode(bytes.NewReader(PNG(part)))
	if err != nil {
		t.Fatal(err)
	}
	if diff := ComparePixels(part, decoded, nil, 0); diff.Differing != 0 || diff.Compared != 25*17 {
		t.Errorf("%d of %d pixels differ", diff.Differing, diff.Compared)
	}
}
