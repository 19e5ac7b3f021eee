package command

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	json "github.com/goccy/go-json"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

func readCommands() Table {
	reader := func(name, summary, example string, run PageFunc, args ...Param) *Command {
		return &Command{Name: name, Group: GroupRead, Summary: summary, Examples: []string{example}, Args: args, Run: OnPage(run)}
	}
	element := locatorArg()
	value := reader("get value", "print what a field holds", "get value @e2", getValue, element)
	value.Options = []Param{{Name: "select-all", Type: Switch, Acts: true, Help: "read all of a code editor, by selecting its text"}}
	html := reader("get html", "print the markup inside an element", "get html '#status'", getHTML, element)
	html.Options = []Param{{Name: "outer", Type: Switch, Help: "with the element itself"}}

	return Table{
		reader("get text", "print the text that an element shows", "get text @e5", getText, element),
		value, html,
		reader("get attr", "print an attribute", "get attr @e4 href", getAttribute, element, Param{Name: "name"}),
		reader("get title", "print the page's title", "get title", about(func(info page.Info) string { return info.Title })),
		reader("get url", "print the page's URL", "get url", about(func(info page.Info) string { return info.URL })),
		reader("get count", "print how many elements match, at once", "get count '.row'", getCount, element),
		reader("get box", "print where an element is, in CSS pixels of the viewport", "get box @e3", getBox, element),
		reader("get styles", "print computed styles", "get styles @e3 color font-size", getStyles, element,
			Param{Name: "property", Optional: true, Repeated: true}),
		reader("is visible", "print true or false, at once", "is visible text=Saved", isVisible, element),
		reader("is enabled", "print true or false", "is enabled @e3", is(func(s page.States) bool { return s.Enabled }), element),
		reader("is checked", "print true or false", "is checked @e5", isChecked, element),
		reader("is editable", "print true or false", "is editable @e2", is(func(s page.States) bool { return s.Editable }), element),
		reader("is focused", "print true or false", "is focused @e2", is(func(s page.States) bool { return s.Focused }), element),
		{
			Name: "eval", Group: GroupRead, Summary: "run JavaScript in the page, await it, and print the result as JSON",
			Help:     "It runs in the page's own world, so it can change anything. Secrets in its result are masked. On a Node inspector port it runs in that process.",
			Examples: []string{`eval "document.title"`, "eval --file check.js", `--port 9229 eval "process.versions"`},
			Args:     []Param{{Name: "script", Value: "JS"}},
			Options:  textSources()[:2],
			Acts:     true, Run: withText(eval),
		},
	}
}

func getText(ctx context.Context, v *Visit) (Result, error) {
	reading, err := v.Page.Text(ctx, v.Locator("locator"))
	value := valueOf(reading.Text)
	if value.Partial = reading.Partial; value.Partial != "" {
		v.Page.Note("this is not the whole text: the app has drawn only %s", value.Partial)
	}
	return value, err
}

func getValue(ctx context.Context, v *Visit) (Result, error) {
	value, err := v.Page.Value(ctx, v.Locator("locator"), v.Bool("select-all"))
	return valueOf(value), err
}

func getHTML(ctx context.Context, v *Visit) (Result, error) {
	html, err := v.Page.HTML(ctx, v.Locator("locator"), v.Bool("outer"))
	return valueOf(html), err
}

func getAttribute(ctx context.Context, v *Visit) (Result, error) {
	value, err := v.Page.Attribute(ctx, v.Locator("locator"), v.String("name"))
	return valueOf(value), err
}

func about(pick func(page.Info) string) PageFunc {
	return func(ctx context.Context, v *Visit) (Result, error) {
		info, err := v.Page.Info(ctx)
		err = cmp.Or(err, v.Page.LearnSecrets(ctx))
		return valueOf(v.Secrets.Scrub(pick(info))), err
	}
}

func getCount(ctx context.Context, v *Visit) (Result, error) {
	total, err := v.Page.Count(ctx, v.Locator("locator"))
	return valueOf(total), err
}

func getBox(ctx context.Context, v *Visit) (Result, error) {
	box, err := v.Page.Box(ctx, v.Locator("locator"))
	round := func(v float64) float64 { return math.Round(v*100) / 100 }
	box = refs.Box{X: round(box.X), Y: round(box.Y), Width: round(box.Width), Height: round(box.Height)}
	return Value{Value: box, Text: fmt.Sprintf(`{"x":%g,"y":%g,"width":%g,"height":%g}`, box.X, box.Y, box.Width, box.Height)}, err
}

func getStyles(ctx context.Context, v *Visit) (Result, error) {
	names := v.Strings("property")
	if names == nil {
		names = strings.Fields("display visibility opacity position width height color background-color font-family font-size font-weight cursor")
	}
	values, err := v.Page.Styles(ctx, v.Locator("locator"), names)
	styles, lines := map[string]string{}, make([]string, len(values))
	for i, value := range values {
		styles[names[i]], lines[i] = value, names[i]+": "+value
	}
	return Value{Value: styles, Text: strings.Join(lines, "\n")}, err
}

func isVisible(ctx context.Context, v *Visit) (Result, error) {
	visible, err := v.Page.Visible(ctx, v.Locator("locator"))
	return valueOf(visible), err
}

func is(pick func(page.States) bool) PageFunc {
	return func(ctx context.Context, v *Visit) (Result, error) {
		states, err := v.Page.States(ctx, v.Locator("locator"))
		return valueOf(pick(states)), err
	}
}

func isChecked(ctx context.Context, v *Visit) (Result, error) {
	states, err := v.Page.States(ctx, v.Locator("locator"))
	if err == nil && states.Checked == "" {
		err = fault.New(fault.NotActionable, "%s is not a checkbox, a radio button or a switch", states.Of)
	}
	return valueOf(states.Checked == "true"), err
}

func eval(ctx context.Context, v *Visit, script page.Text) (Result, error) {
	result, err := v.Page.Eval(ctx, script.Value)
	if err != nil {
		return nil, err
	}
	return JSONValue(result), nil
}

// JSONValue is the result for a value from JavaScript, in which nil is undefined.
func JSONValue(encoded json.RawMessage) Value {
	if encoded == nil {
		encoded = json.RawMessage("null")
	}
	return Value{Value: encoded, Text: render.JSON(encoded)}
}
