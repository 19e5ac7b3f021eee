package flow

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

// evidenceLimit is how long each look at a page that has failed may take.
const evidenceLimit = 5 * time.Second

// worthALook reports whether a failure leaves a page that can tell more. Of workflows
// that run one another, the outermost looks.
func worthALook(ctx context.Context, err error) bool {
	return err != nil && ctx.Value(nestingKey{}) == nil && !fault.Is(err, fault.Interrupted, fault.Unreachable, fault.NoTarget, fault.AmbiguousTarget, fault.TargetGone, fault.Crashed, fault.Blocked)
}

// explain adds to a failure what the app itself says. With a folder, it also
// saves the screen, its picture and the console there.
func (r *run) explain(ctx context.Context, failure *fault.Error, folder string) {
	look := cmp.Or(r.last, r.look(&step{}, nil))
	values := look.Step.Values
	values["timeout"] = []string{evidenceLimit.String()}
	save := func(name, text string) error {
		if folder == "" {
			return nil
		}
		return command.WriteFile(filepath.Join(folder, name), []byte(r.Secrets.Scrub(text)))
	}
	_, unseen := look.Visit(ctx, func(ctx context.Context, v *command.Visit) (command.Result, error) {
		screen, err := v.Page.Look(ctx, page.LookOptions{})
		if err != nil {
			return nil, err
		}
		failure.Details = append(failure.Details, announcements(screen.Root)...)
		if err = save("snapshot.txt", render.Tree(screen.Root, render.View{}).String()+"\n"); err == nil && folder != "" {
			_, err = v.SaveAnnotated(ctx, filepath.Join(folder, "screenshot.png"))
		}
		return nil, err
	})
	if failure.Kind != fault.Expectation { // which has them already
		recent := with(with(command.Step{Command: "errors", Values: values}, "since", "1m"), "limit", "3")
		logged, _ := r.Run(ctx, recent).Result.(command.Logged)
		for _, entry := range logged.Entries {
			first, _, _ := strings.Cut(command.LogEntry{Entry: entry}.String(), "\n")
			failure.Details = append(failure.Details, caption(first))
		}
	}
	if folder == "" {
		return
	}
	console := r.Run(ctx, with(command.Step{Command: "console", Values: values}, "limit", "0"))
	err := errors.Join(unseen, console.Err, save("console.txt", console.Data()), save("error.txt", (&command.Outcome{Err: failure}).Remarks()))
	if err != nil {
		r.Note("the folder about the failure is incomplete: " + err.Error())
	}
	r.report.Evidence = folder
	failure.Details = append(failure.Details, "snapshot, picture and console: "+folder)
}

// announcements are the status lines and alerts on the screen, which is where apps say what went wrong.
func announcements(screen *refs.Node) []string {
	const most, longest = 3, 200
	var lines []string
	for _, n := range screen.Filter(func(n *refs.Node) bool { return !n.Blocked && (n.Role == "status" || n.Role == "alert") }) {
		var words []string
		for inner := range n.All() {
			if inner.Name != "" && !inner.Operable {
				words = append(words, inner.Name)
			}
		}
		if words != nil && len(lines) < most {
			lines = append(lines, "the app's "+n.Role+" says "+render.Quote(render.Shorten(strings.Join(slices.Compact(words), " "), longest)))
		}
	}
	return lines
}

// evidenceFolder makes a new private folder, so that nothing is overwritten. parent may be "".
func evidenceFolder(parent, name string) (string, error) {
	if parent != "" {
		if err := os.MkdirAll(parent, 0o777); err != nil { //nolint:gosec // the user's umask decides
			return "", err
		}
	}
	return os.MkdirTemp(parent, slug(name, "-", 6, "workflow")+"-failure-")
}
