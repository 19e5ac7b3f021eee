package flow

import (
	"maps"
	"slices"
	"strconv"

	"agent-attach/internal/page"
)

// aimedGesture is something that a person did, and where.
type aimedGesture struct {
	page.Gesture
	aim aim
	// secretAnswer says that the answer to its prompt is left out.
	secretAnswer bool
}

// condense joins the gestures that are one step to a person.
func condense(gestures []aimedGesture) []aimedGesture {
	var steps []aimedGesture
	for _, g := range gestures {
		if len(steps) == 0 {
			if g.Command != "" {
				steps = append(steps, g)
			}
			continue
		}
		last := &steps[len(steps)-1]
		same := last.aim == g.aim && last.Element == g.Element
		switch {
		case g.Command == "": // an answer to the dialog that the last step raised
			last.Values, last.secretAnswer = maps.Clone(last.Values), last.secretAnswer || g.Secret || g.Values["dialog-text"] != nil && namesCredential(g.Label)
			maps.Copy(last.Values, g.Values)
		case same && g.Command == "scroll" && last.Command == g.Command && slices.Equal(g.Values["direction"], last.Values["direction"]):
			before, _ := strconv.Atoi(last.Values["px"][0])
			more, _ := strconv.Atoi(g.Values["px"][0])
			last.Values = maps.Clone(last.Values)
			last.Values["px"] = []string{strconv.Itoa(before + more)}
		case same && g.Command == "dblclick" && last.Command == "click":
			if last.Command = g.Command; len(steps) > 1 && steps[len(steps)-2].Command == "click" && steps[len(steps)-2].Element == g.Element {
				steps = steps[:len(steps)-1] // which leaves the first click, whose locator is from before both
				steps[len(steps)-1].Command = g.Command
			}
		case same && (g.Command == "fill" || g.Command == "select") && (last.Command == g.Command || last.Command == "click" && last.OnField),
			same && g.Command == "upload" && last.Command == "click": // which by itself would open a native chooser
			// The first locator is from before the typing, which can change a field's line.
			g.Values, g.Secret = maps.Clone(g.Values), g.Secret || last.Secret
			g.Values["locator"] = last.Values["locator"]
			*last = g
		case g.Command != "dblclick": // whose two clicks have been recorded
			steps = append(steps, g)
		}
	}
	return steps
}
