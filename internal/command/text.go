package command

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

func textCommands() Table {
	textArg := Param{Name: "text", Type: Text, Help: "always text, even if it starts with a dash"}
	delay := Param{Name: "delay", Type: Duration, Value: "TIME", Help: "wait between keys"}
	submit := Param{Name: "submit", Type: Switch, Help: "then press Enter"}
	typing := func(name, group, summary, example string, how page.Typing) *Command {
		c := &Command{
			Name: name, Group: group, Summary: summary, Examples: []string{example}, Args: []Param{textArg}, Options: textSources(),
			Acts: true, Follows: FollowInput,
			Run: withText(func(ctx context.Context, v *Visit, text page.Text) (Result, error) {
				return typeText(ctx, v, text, how)
			}),
		}
		if !how.Insert {
			c.Options, c.Extra = append(c.Options, delay, submit), typingTime
		}
		return c
	}
	return Table{
		{
			Name: "fill", Group: GroupAct, Summary: "replace the text of a field or an editor, and read it back",
			Help:     "The word after the locator is always the text, so --stdin, --file and --secret go before the locator.",
			Examples: []string{`fill @e2 "text"`, "fill --file main.go @e7", "fill --secret API_TOKEN label=Token", `fill @e2 "owls" --submit`},
			Args:     []Param{locatorArg(), textArg},
			Options:  append(textSources(), submit),
			Acts:     true, Run: withText(fill),
			// Editors take their time over a long paste.
			Extra: func(c *Call) time.Duration { return time.Duration(len(c.text.Value)) * 10 * time.Microsecond },
		},
		typing("type", GroupAct, "type into the field that has the focus, key by key", `type "ls -l"`, page.Typing{}),
		typing("keyboard type", GroupRawInput, "type key by key, whatever has the focus", "keyboard type gg", page.Typing{Anywhere: true}),
		typing("keyboard inserttext", GroupRawInput, "insert text at the focus, without key events", `keyboard inserttext "你好"`, page.Typing{Anywhere: true, Insert: true}),
	}
}

// withText reads the text before connecting, so that a slow pipe does not use up the timeout.
func withText(run func(context.Context, *Visit, page.Text) (Result, error)) func(context.Context, *Call) (Result, error) {
	return func(ctx context.Context, c *Call) (Result, error) {
		text, err := c.Text()
		if err != nil {
			return nil, err
		}
		return c.Visit(ctx, func(ctx context.Context, v *Visit) (Result, error) { return run(ctx, v, text) })
	}
}

func typingTime(c *Call) time.Duration {
	const perKey = 100 * time.Millisecond
	return time.Duration(len(c.text.Value)) * (perKey + c.Duration("delay"))
}

// echo writes entered text for the result line.
func echo(text string, secret bool) string {
	const longest = 80
	switch lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; {
	case secret && text != "":
		return render.Quote(refs.Mask)
	case utf8.RuneCountInString(text) <= longest:
		return render.Quote(text)
	default:
		return fmt.Sprintf("%s (%s, %s)", render.Quote(render.Shorten(text, longest/2)),
			render.Count(lines, "line"), render.Count(utf8.RuneCountInString(text), "character"))
	}
}

func fill(ctx context.Context, v *Visit, text page.Text) (Result, error) {
	filled, err := v.Page.Fill(ctx, v.Locator("locator"), text, v.Bool("submit"))
	action := did(&filled.Subject, "Filled %s with %s", filled.Subject, echo(v.Secrets.Scrub(filled.Text), filled.Secret))
	if filled.Value != filled.Text && !filled.Secret {
		action.Summary += ", which it shows as " + echo(filled.Value, false)
		action.Value = filled.Value
	}
	if v.Bool("submit") {
		action.Summary += ", and pressed Enter"
	}
	return action, err
}

func typeText(ctx context.Context, v *Visit, text page.Text, how page.Typing) (Result, error) {
	how.Delay, how.Submit = v.Duration("delay"), v.Bool("submit")
	typed, err := v.Page.Type(ctx, text, how)
	action := did(typed.Into, "Typed %s", echo(v.Secrets.Scrub(text.Value), typed.Secret))
	if typed.Into != nil {
		action.Summary += " into " + typed.Into.String()
	}
	if how.Submit {
		action.Summary += ", and pressed Enter"
	}
	return action, err
}
