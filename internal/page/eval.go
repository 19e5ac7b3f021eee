package page

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"regexp"
	"strings"

	json "github.com/goccy/go-json"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

//go:embed js/entry/plain.js
var plainSource string

// Eval runs the user's JavaScript in the main world, awaits it, and returns the
// result as JSON with secrets masked. For undefined that is nil.
func (p *Page) Eval(ctx context.Context, source string) (json.RawMessage, error) {
	return p.runForUser(ctx, "the script", func(ctx context.Context) (json.RawMessage, error) { return p.evaluate(ctx, source) })
}

// CallBridge is Eval for one of the app's own functions. That is an expression,
// such as window.app.open; the arguments travel as data.
func (p *Page) CallBridge(ctx context.Context, function string, args ...any) (json.RawMessage, error) {
	return p.runForUser(ctx, "the app's function", func(ctx context.Context) (json.RawMessage, error) { return p.callMain(ctx, function, args) })
}

func (p *Page) runForUser(ctx context.Context, what string, run func(context.Context) (json.RawMessage, error)) (json.RawMessage, error) {
	if err := p.learnPasswords(ctx); err != nil {
		return nil, err
	}
	limited, cancel := context.WithDeadline(ctx, p.deadline.Add(grace/2))
	defer cancel()
	value, err := run(limited)
	switch {
	case ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded):
		return nil, fault.New(fault.Timeout, "%s did not finish within %s, and may still be running", what, p.Timeout).WithHint("allow longer with --timeout")
	case cdp.Gone(err):
		return nil, fault.New(fault.NotConfirmed, "the page was replaced before %s gave its result", what)
	}
	return p.readable(value), err
}

// readable masks the secrets in the strings of some JSON, and undoes Chromium's escaping of all that is not ASCII.
func (p *Page) readable(encoded json.RawMessage) json.RawMessage {
	if !bytes.Contains(encoded, []byte(`"`)) {
		return encoded
	}
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`).ReplaceAllFunc(encoded, func(literal []byte) []byte {
		var text string
		if json.Unmarshal(literal, &text) != nil {
			return literal
		}
		if p.secrets.ScrubAll(text) == refs.Mask { // even one that is too plain to be looked for inside other text
			text = refs.Mask
		}
		literal, _ = json.MarshalWithOption(p.secrets.Scrub(text), json.DisableHTMLEscape()) // any string can be encoded
		return literal
	})
}

func (p *Page) callMain(ctx context.Context, function string, args []any) (json.RawMessage, error) {
	p.holding[p.session] = true
	// Parentheses keep the "this" of a method.
	source := "(async (...args) => (\n" + strings.TrimRight(function, "; \t\r\n") + "\n)(...args))"
	var reply cdp.Evaluation
	err := p.session.Call(ctx, "Runtime.evaluate", cdp.Params{"expression": source, "objectGroup": objectGroup, "silent": true}, &reply)
	if held := reply.Result.ID; err == nil && reply.Exception == nil {
		reply = cdp.Evaluation{}
		err = p.session.Call(ctx, "Runtime.callFunctionOn", cdp.Params{
			"objectId": held, "functionDeclaration": "function (...args) { return (" + plainSource + ").call(this(...args)); }",
			"arguments": argumentsOf(args), "awaitPromise": true, "returnByValue": true, "silent": true,
		}, &reply)
	}
	if err == nil && reply.Exception != nil {
		first, _, _ := strings.Cut(reply.Exception.Error(), "\n")
		return nil, fault.New(fault.Script, "the app threw %s", first)
	}
	return reply.Result.Value, err
}

func (p *Page) evaluate(ctx context.Context, source string) (json.RawMessage, error) {
	if trimmed := strings.TrimSpace(source); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") && !strings.Contains(trimmed, ";") {
		source = "(" + trimmed + ")" // an object, as in the console, rather than a block
	}
	// The inspector takes require away at the first await. A block keeps it, but ends the life of the script's constants.
	if p.Target.IsNode() && regexp.MustCompile(`(?s)(await|=>|function).*\brequire\b`).MatchString(source) {
		source = "{ const { require } = globalThis; { " + source + "\n} }"
	}
	p.holding[p.session] = true
	var reply cdp.Evaluation
	err := p.session.Call(ctx, "Runtime.evaluate", cdp.Params{
		"expression": source, "replMode": true, "awaitPromise": true, "objectGroup": objectGroup,
		"includeCommandLineAPI": p.Target.IsNode(), // which has require
	}, &reply)
	if held := reply.Result.ID; err == nil && reply.Exception == nil && held != "" && reply.Result.Type != "symbol" {
		reply = cdp.Evaluation{}
		err = p.session.Call(ctx, "Runtime.callFunctionOn", cdp.Params{
			"objectId": held, "functionDeclaration": plainSource, "awaitPromise": true, "returnByValue": true,
		}, &reply)
	}
	switch result := reply.Result; {
	case err != nil:
		return nil, err
	case reply.Exception != nil:
		lines := strings.Split(reply.Exception.Error(), "\n")
		return nil, fault.New(fault.Script, "the script threw %s", lines[0]).WithDetails(lines[1:min(len(lines), 6)]...)
	case result.Subtype == "null":
		return json.RawMessage("null"), nil
	case result.Type == "bigint":
		return json.Marshal(strings.TrimSuffix(result.Unserializable, "n"))
	case result.Unserializable != "" || result.Type == "symbol":
		return json.Marshal(result.Description)
	default:
		return result.Value, nil
	}
}
