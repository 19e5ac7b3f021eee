package command

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

// GoldenDifference is the result of a comparison with a golden file.
type GoldenDifference struct {
	render.Diff
	Path    string `json:"path"`
	Updated bool   `json:"updated,omitempty"`
	text    []string
}

// Kind implements Result.
func (GoldenDifference) Kind() string { return "diff" }

func (d GoldenDifference) String() string {
	lines := d.text
	if len(lines) > 0 {
		lines = append(slices.Clip(lines), fmt.Sprintf("(%d removed, %d added)", d.Removed, d.Added))
	}
	if d.Updated {
		lines = append(lines, "✓ Updated "+d.Path)
	} else if d.Empty() {
		lines = append(lines, "✓ The screen matches "+d.Path)
	}
	return strings.Join(lines, "\n")
}

// lasting writes a screen as the lines of a golden file.
func (v *Visit) lasting(screen *page.Screen) []string {
	v.Page.ShowedRefs = false
	return v.withoutPort(render.Lasting(render.Tree(screen.Root, v.view(screen)), func(name string) bool {
		target, err := v.Page.App.Find(name)
		return name != "" && err == nil && target.Named
	}))
}

// withoutPort hides the port of the app's own pages, which may be another each time.
func (v *Visit) withoutPort(lines []string) []string {
	if own, err := url.Parse(v.Page.Target.URL); err == nil && own.Port() != "" {
		port := regexp.MustCompile(`(localhost|127\.0\.0\.1|\[::1\]):` + own.Port() + `\b`)
		for i, line := range lines {
			lines[i] = port.ReplaceAllString(line, "$1:PORT")
		}
	}
	return lines
}

// lastingView is the options that chose a screen, in a form that holds in the app's next run.
func (v *Visit) lastingView(screen *page.Screen) (Values, error) {
	view := Values{"mode": {screen.Source}}
	for _, name := range goldenOptions() {
		if v.Given(name) {
			view[name] = v.Strings(name)
		}
	}
	delete(view, "target")
	if query, target := v.String("target"), v.Page.Target; query != "" && target.Named {
		view["target"] = []string{target.Name}
	} else if query != "" && !strings.HasPrefix(strings.ToLower(target.ID), strings.ToLower(query)) && !strings.Contains(query, ":") {
		view["target"] = []string{query}
	}
	if scope := v.OptionalLocator("scope"); scope != nil && scope.By == refs.ByRef {
		line, err := refs.ParseLocator(render.Describe(screen.Scope.Identity))
		if err != nil || line.By != refs.ByLine || len(line.Line.Match(screen.Root)) != 1 {
			return nil, fault.New(fault.Usage, "%s will not hold in the app's next run, and its line does not tell it from others", scope).
				WithHint("give --scope a selector or testid=")
		}
		view["scope"] = []string{line.Source}
	}
	return view, nil
}

func (v *Visit) saveGolden(screen *page.Screen) (Result, error) {
	view, err := v.lastingView(screen)
	if err != nil {
		return nil, err
	}
	g, lines, path := golden{view: view}, v.lasting(screen), v.String("save")
	return Saved{path, len(lines)}, WriteFile(path, g.rewritten(lines))
}

// Saved is the result of snapshot --save.
type Saved struct {
	Path  string `json:"path"`
	Lines int    `json:"lines"`
}

// Kind implements Result.
func (Saved) Kind() string     { return "saved" }
func (s Saved) String() string { return "✓ Saved " + render.Count(s.Lines, "line") + " to " + s.Path }

// ignored tells the lines that --ignore leaves out, whatever their ref and indentation.
func (c *Call) ignored() (func(line string) bool, error) {
	var patterns []*regexp.Regexp
	for _, source := range c.Strings("ignore") {
		pattern, err := regexp.Compile(source)
		if err != nil {
			return nil, fault.New(fault.Usage, "--ignore: %w", err)
		} else if pattern.MatchString("") && pattern.MatchString("\x00") {
			return nil, fault.New(fault.Usage, "--ignore %q matches every line", source)
		}
		patterns = append(patterns, pattern)
	}
	return func(line string) bool {
		_, line = render.CutRef(strings.TrimSpace(line))
		return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(line) })
	}, nil
}

// readGolden reads the file of --against, and makes its view the call's own.
func (c *Call) readGolden(path string) (golden, error) {
	text, err := ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !c.Bool("update") {
		return golden{}, fault.From(err).WithHint("--update makes it")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return golden{}, err
	}
	g, err := parseGolden(text, path)
	switch empty := !g.marked && len(g.lines) == 0; {
	case err != nil && g.marked && c.Bool("update"): // such as after a merge with conflicts
		g.marked = false
	case err != nil:
		return g, err
	case empty && !c.Bool("update"):
		return g, fault.New(fault.BadFile, "%s is empty", path).WithHint("--update fills it")
	case strings.TrimSpace(text) == "":
		g.remarks = nil
	}
	values := maps.Clone(c.Step.Values)
	for name, value := range g.view {
		if c.Strings(name) == nil || name == "mode" && !c.Given(name) {
			values[name] = value
		}
	}
	// A test should not depend on where the last snapshot happened to be taken.
	own := *c.Command
	own.Follows, c.Command, c.Step.Values = FollowDefault, &own, values
	if err := c.Table.Check(c.Step); err != nil {
		return g, fault.New(fault.BadFile, "in the header of %s: %w", path, err)
	}
	return g, nil
}

func (c *Call) diffGolden(ctx context.Context, ignored func(string) bool) (Result, error) {
	path := c.String("against")
	g, err := c.readGolden(path)
	if err != nil {
		return nil, err
	}
	if len(g.lines) > 0 && !slices.ContainsFunc(g.lines, func(line string) bool { return !ignored(line) }) {
		return nil, fault.New(fault.Usage, "--ignore matches every line of %s, which leaves nothing to compare", path)
	}
	return c.Visit(ctx, func(ctx context.Context, v *Visit) (Result, error) {
		// The baseline stays, so its diffs must go on being read from its own source.
		source, err := v.Page.Store.Source()
		if err != nil {
			return nil, err
		}
		defer func() { _ = v.Page.Store.SaveSource(ctx, source) }()
		var result GoldenDifference
		g.lines = v.withoutPort(g.lines)
		err = v.untilSame(ctx, func() (bool, error) {
			screen, err := v.Page.Look(ctx, v.lookOptions())
			if fault.Is(err, fault.NotFound) && !v.Bool("update") {
				return false, v.withCause(ctx, fault.New(fault.Different, "after %s, %s, the scope of %s", v.Timeout(), err, path).WithHint(refs.SnapshotHint))
			} else if err != nil {
				return false, err
			}
			lines := v.lasting(screen)
			if result = g.compare(lines, path, ignored); !v.Bool("update") {
				return result.Empty(), nil
			}
			header := g.header()
			if g.view, err = v.lastingView(screen); err != nil || result.Empty() && g.marked && g.header() == header {
				return true, err
			}
			if result.Updated = true; len(g.lines) == 0 {
				result.text = nil // all of it is new
			}
			return true, WriteFile(path, g.rewritten(lines))
		})
		if errors.Is(err, differs{}) {
			err = v.withCause(ctx, fault.New(fault.Different, "after %s, the screen differs from %s", v.Timeout(), path).
				WithHint("- is in the file and + on the screen; if the change is meant, add --update"))
		} else if err != nil {
			return nil, err
		}
		return result, err
	})
}

// compare lists the changes, each run of them below its place in the file.
func (g *golden) compare(lines []string, path string, ignored func(string) bool) GoldenDifference {
	diff := render.Compare(g.lines, lines)
	result := GoldenDifference{Diff: diff.Without(ignored), Path: path}
	running := false
	g.walk(lines, diff, func(old int, change *render.Change, _ string) {
		if change == nil || ignored(change.Line) {
			running = running && change != nil
			return
		}
		if !running && len(g.numbers) > 0 {
			result.text = append(result.text, fmt.Sprintf("%s:%d", path, g.numbers[max(old, 0)]))
		}
		result.text, running = append(result.text, change.Op+" "+change.Line), true
	})
	return result
}

// differs is the end of a comparison that never came out the same.
type differs struct{}

func (differs) Error() string { return "it still differs" }

// untilSame repeats a comparison until the timeout, so that a test need not wait for the app first.
// With --update there is nothing to wait for but a screen at rest.
func (v *Visit) untilSame(ctx context.Context, same func() (bool, error)) error {
	if v.Bool("update") {
		if err := v.Page.Settle(ctx); err != nil {
			return err
		}
	}
	return page.Poll(ctx, time.Now().Add(v.Timeout()), func() error {
		if done, err := same(); done || err != nil {
			return err
		}
		return page.NotYet(differs{})
	})
}
