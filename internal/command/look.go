package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

func lookCommands() Table {
	return Table{{
		Name: "snapshot", Group: GroupLook, Summary: "print the screen as lines, with refs such as @e3",
		Help:     "Without -i it is the whole tree with its text. Either way it becomes the baseline for diff snapshot.",
		Examples: []string{"snapshot -i", "--target shell snapshot", "snapshot --scope 'dialog \"Settings\"' --max-bytes 4000"},
		Options: append(viewOptions(),
			Param{Name: "max-bytes", Type: Count, Value: "N", Help: "at most this much, on-screen elements first"},
			Param{Name: "renumber", Type: Switch, Help: "start the refs again from @e1"},
			Param{Name: "save", Value: "FILE", Help: "write a golden file instead, for diff snapshot --against"},
		),
		Run: func(ctx context.Context, c *Call) (Result, error) {
			switch size := c.Int("max-bytes"); {
			case size != 0 && size < render.MinBytes:
				return nil, fault.New(fault.Usage, "--max-bytes must be at least %d, to leave room for saying what is left out", render.MinBytes)
			case c.Given("save") && c.String("save") == "":
				return nil, fault.New(fault.Usage, "--save needs a file")
			case c.Given("save") && size != 0:
				return nil, fault.New(fault.Usage, "--max-bytes does not go with --save").WithHint("narrow a golden file with -i, --scope or --depth")
			}
			return c.Visit(ctx, snapshot)
		},
	}, {
		Name: "diff snapshot", Group: GroupLook, Summary: "print what has changed since the last snapshot, or from a golden file",
		Help: "It compares the whole screen with its text, even after snapshot -i, and can be repeated. With --against it compares " +
			"the view that the file was saved with, tries again until the timeout, and exits with 1 on a difference.",
		Examples: []string{"diff snapshot", "diff snapshot --update --exit-code", `diff snapshot --against main.snap --ignore '\d+ ms'`},
		Options: append([]Param{
			{Name: "update", Type: Switch, Help: "make the screen the new baseline, or the new golden file"},
			{Name: "exit-code", Type: Switch, Help: "exit with 1 if anything changed"},
			{Name: "against", Value: "FILE", Help: "compare with a golden file from snapshot --save"},
			{Name: "ignore", Value: "REGEX", Repeated: true, Help: "leave out the lines that match"},
		}, viewOptions()...),
		Follows: FollowRefs, Run: diffSnapshot,
	}, {
		Name: "find", Group: GroupLook, Summary: "print the lines that match a locator or a few words, with refs",
		Examples: []string{"find repo", "find 'button \"Delete\"'"},
		Args:     []Param{{Name: "query", Repeated: true, MayBeRef: true, Help: "a locator, or words from a name, a value or a row"}},
		Options:  []Param{{Name: "limit", Type: Count, Value: "N", Default: "50", Help: "print at most this many"}},
		Run:      OnPage(find),
	}}
}

// viewOptions narrow a snapshot or a golden file.
func viewOptions() []Param {
	return []Param{
		{Name: "interactive", Short: "i", Type: Switch, Help: "only what can be operated"},
		{Name: "scope", Short: "s", Type: Locator, Value: "LOCATOR", Help: "only this element and what is in it"},
		{Name: "depth", Short: "d", Type: Count, Value: "N", Help: "only this many levels"},
		{Name: "viewport", Type: Switch, Help: "only what is on screen"},
		{Name: "mode", Choices: page.Modes(), Default: "auto", Help: "where roles and names come from: Chromium (aria) or the markup (dom)"},
	}
}

func (c *Call) lookOptions() page.LookOptions {
	return page.LookOptions{Scope: c.OptionalLocator("scope"), Mode: c.String("mode"), Renumber: c.Bool("renumber")}
}

func (c *Call) view(screen *page.Screen) render.View {
	return render.View{
		Interactive: c.Bool("interactive"), Scope: screen.Scope, Depth: c.Int("depth"), Viewport: c.Bool("viewport"), MaxBytes: c.Int("max-bytes"),
	}
}

// Lines is the result of a command that prints nodes.
type Lines struct {
	render.Snapshot
	// Root is the whole screen, if the command read it.
	Root *refs.Node
}

// Kind implements Result.
func (Lines) Kind() string { return "snapshot" }

// Node is a line of a snapshot in JSON.
type Node struct {
	Ref    string   `json:"ref,omitempty"`
	Role   string   `json:"role"`
	Name   string   `json:"name,omitempty"`
	Hint   string   `json:"hint,omitempty"`
	In     string   `json:"in,omitempty"`
	Value  string   `json:"value,omitempty"`
	Target string   `json:"target,omitempty"`
	States []string `json:"states,omitempty"`
	Depth  int      `json:"depth"`
}

func nodesOf(rows []render.Row) []Node {
	nodes := make([]Node, len(rows))
	for i, row := range rows {
		n := row.Node
		nodes[i] = Node{Role: n.Role, Name: n.Name, Hint: n.Hint, In: n.In, Value: n.Value, Target: n.Target, States: n.States, Depth: row.Depth}
		if strings.HasPrefix(row.Text, "@") {
			nodes[i].Ref = refs.Name(n.Ref)
		}
	}
	return nodes
}

// MarshalJSON gives the nodes as data, and the text as well.
func (l Lines) MarshalJSON() ([]byte, error) {
	return json.MarshalWithOption(struct {
		Nodes   []Node `json:"nodes"`
		Text    string `json:"text"`
		LeftOut string `json:"leftOut,omitempty"`
	}{nodesOf(l.Rows), l.String(), l.LeftOut}, json.DisableHTMLEscape())
}

func rowsOf(nodes []*refs.Node) []render.Row {
	rows := make([]render.Row, len(nodes))
	for i, n := range nodes {
		rows[i] = render.Row{Node: n, Text: render.Line(n)}
	}
	return rows
}

// Snapshot reads the screen and makes it the baseline.
func (v *Visit) Snapshot(ctx context.Context, options page.LookOptions) (*page.Screen, error) {
	screen, err := v.Page.Look(ctx, options)
	if err != nil {
		return nil, err
	}
	v.snapshotted = true
	// A scope without a role has a line only now, which the next diff would miss.
	lines := slices.DeleteFunc(render.Baseline(screen.Root, nil), func(line string) bool {
		return screen.Scope != nil && screen.Scope.Role == refs.RoleGeneric && !screen.Scope.Operable && line == render.Line(screen.Scope)
	})
	return screen, v.Page.Store.SaveBaseline(ctx, lines)
}

func snapshot(ctx context.Context, v *Visit) (Result, error) {
	if v.Given("save") {
		if err := v.Page.Settle(ctx); err != nil {
			return nil, err
		}
	}
	screen, err := v.Snapshot(ctx, v.lookOptions())
	if err != nil {
		return nil, err
	}
	if v.Given("save") {
		return v.saveGolden(screen)
	}
	lines := render.Tree(screen.Root, v.view(screen))
	if len(lines.Rows) == 0 && lines.LeftOut == "" {
		lines.LeftOut = "(nothing is shown)"
		if v.Bool("interactive") {
			lines.LeftOut = "(nothing to operate; without -i the text is shown)"
		}
	}
	return Lines{lines, screen.Root}, nil
}

// Difference is the result of a comparison of screens.
type Difference struct{ render.Diff }

// Kind implements Result.
func (Difference) Kind() string { return "diff" }

func diffSnapshot(ctx context.Context, c *Call) (Result, error) {
	ignored, err := c.ignored()
	switch {
	case err != nil:
		return nil, err
	case c.Given("against") && c.String("against") == "":
		return nil, fault.New(fault.Usage, "--against needs a file")
	case c.Given("against"):
		return c.diffGolden(ctx, ignored)
	}
	for _, option := range viewOptions() {
		if c.Given(option.Name) {
			return nil, fault.New(fault.Usage, "--%s goes with --against; the baseline is the whole screen, read as its snapshot was", option.Name).
				WithHint("agent-attach diff snapshot")
		}
	}
	return c.Visit(ctx, func(ctx context.Context, v *Visit) (Result, error) { return v.diffBaseline(ctx, ignored) })
}

func (v *Visit) diffBaseline(ctx context.Context, ignored func(string) bool) (Result, error) {
	before, err := v.Page.Store.Baseline()
	if err != nil {
		return nil, err
	}
	screen, err := v.Page.Look(ctx, page.LookOptions{ForDiff: true})
	if err != nil {
		return nil, err
	}
	after := render.Baseline(screen.Root, before)
	if v.Bool("update") {
		if err := v.Page.Store.SaveBaseline(ctx, after); err != nil {
			return nil, err
		}
	}
	diff := render.Compare(before, after).Without(ignored)
	if v.Bool("exit-code") && !diff.Empty() {
		err = fault.New(fault.Different, "the screen has changed")
	}
	return Difference{diff}, err
}

func find(ctx context.Context, v *Visit) (Result, error) {
	query := strings.TrimSpace(strings.Join(v.Strings("query"), " "))
	if query == "" {
		return nil, v.Command.misuse("the query is empty")
	}
	nodes, total, err := v.Page.Find(ctx, query, max(1, v.Int("limit")))
	if err != nil {
		return nil, err
	}
	if len(nodes) == 0 {
		return nil, fault.New(fault.NotFound, "nothing matches %s", render.Quote(query)).
			WithHint("try fewer words; what a virtual list has not drawn needs a scroll first")
	}
	found := Lines{Snapshot: render.Snapshot{Rows: rowsOf(nodes)}}
	if total > len(nodes) {
		found.LeftOut = fmt.Sprintf("(left out: %d more; add words, or raise --limit)", total-len(nodes))
	}
	return found, nil
}
