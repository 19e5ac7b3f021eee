package command

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/render"
)

// withDiff runs an action and, if asked to, finds what it changed.
func (v *Visit) withDiff(ctx context.Context, run PageFunc) (Result, error) {
	if !v.Bool("diff") {
		return run(ctx, v)
	}
	before, err := v.Page.Store.Baseline()
	if fault.Is(err, fault.NoBaseline) {
		var screen *page.Screen
		if screen, err = v.Page.Look(ctx, page.LookOptions{ForDiff: true}); err == nil {
			before = render.Baseline(screen.Root, nil)
		}
	}
	if err != nil {
		return nil, err
	}
	watcher, err := v.Page.Watch(ctx)
	if err != nil {
		return nil, err
	}
	noteErrors, err := v.watchErrors(ctx)
	if err != nil {
		return nil, err
	}
	defer noteErrors()
	result, err := run(ctx, v)
	if err != nil {
		return nil, err
	}

	var after []string
	err = watcher.After(ctx, func() (bool, error) {
		screen, err := v.Page.Look(ctx, page.LookOptions{ForDiff: true})
		if err != nil {
			return false, err
		}
		after = render.Baseline(screen.Root, before)
		v.Outcome.Diff = new(render.Compare(before, after))
		v.Outcome.Diff.Brief = true
		if v.Outcome.Screen = nil; showsEffect(*v.Outcome.Diff) {
			v.Outcome.Screen = screen
		}
		return v.Outcome.Screen != nil, v.Page.Show(ctx, screen, *v.Outcome.Diff)
	})
	if err == nil {
		v.noteNewTargets(ctx)
		err = v.Page.Store.SaveBaseline(ctx, after)
	}
	if err != nil {
		v.Outcome.Diff, v.Outcome.Screen = nil, nil
		// An action that closes its window has done all that it should.
		if err = v.Page.Explain(err); fault.Is(err, fault.TargetGone) {
			v.Page.Note("the target closed, so there is no diff")
			return result, nil
		}
	}
	return result, err
}

// noteNewTargets names the windows that an action opened, of which its own page shows nothing.
func (v *Visit) noteNewTargets(ctx context.Context) {
	v.pool.Stir()
	now, err := v.App(ctx)
	if err != nil {
		return // the diff stands without it
	}
	for _, t := range now.Candidates() {
		if _, known := v.Page.App.ByID(t.ID); !known {
			v.Note("the app has a new target; to see it: agent-attach --target " + t.Name + " snapshot -i")
		}
	}
}

// showsEffect reports whether a diff has more than the input itself: the focus, and the text of a field.
func showsEffect(diff render.Diff) bool {
	if diff.Added != diff.Removed {
		return true
	}
	echo := regexp.MustCompile(` value="(?:[^"\\]|\\.)*"| \[focused\]`)
	var removed, added []string
	for _, change := range diff.Changes {
		line := change.Line
		if strings.HasPrefix(line, "@") {
			line = echo.ReplaceAllString(line, "")
		}
		if change.Op == "-" {
			removed = append(removed, line)
		} else {
			added = append(added, line)
		}
	}
	return !slices.Equal(removed, added)
}
