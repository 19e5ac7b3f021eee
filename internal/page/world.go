package page

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"strings"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/refs"
)

var (
	//go:embed js/*.js
	library embed.FS
	//go:embed js/entry/install.js
	installSource string
	//go:embed js/entry/dispatch.js
	dispatchSource string
)

const objectGroup = "agent-attach"

func writeLibrary(to io.Writer) {
	files, _ := library.ReadDir("js") // embedded files are always there
	buffer := make([]byte, 4096)
	for _, entry := range files {
		if file, _ := library.Open("js/" + entry.Name()); !entry.IsDir() {
			_, _ = io.CopyBuffer(to, file, buffer)
		}
	}
}

func librarySource() string {
	var source strings.Builder
	writeLibrary(&source)
	return source.String()
}

// worldName differs between builds whose libraries differ.
func worldName() string {
	sum := crc32.NewIEEE()
	writeLibrary(sum)
	return fmt.Sprintf("agent-attach-%08x", sum.Sum32())
}

// world returns the context id of our isolated world in a frame, and makes the
// world if no earlier call has.
func (p *Page) world(ctx context.Context, frame *capture.Frame) (int, error) {
	if known := p.saved.Worlds[frame.ID]; known.Doc == frame.Doc && known.Name == p.worldName {
		return known.Context, nil
	}
	var made struct {
		ID int `json:"executionContextId"`
	}
	if err := frame.Session.Call(ctx, "Page.createIsolatedWorld", cdp.Params{"frameId": frame.ID, "worldName": p.worldName}, &made); err != nil {
		return 0, err
	}
	installed := frame.Session.Send(ctx, "Runtime.callFunctionOn", cdp.Params{
		"executionContextId":  made.ID,
		"functionDeclaration": "doc => (" + installSource + ")(doc, () => {\n" + librarySource() + "return exported();\n})",
		"arguments":           []cdp.Params{{"value": frame.Doc}},
		"returnByValue":       true,
	})
	world := refs.World{Doc: frame.Doc, Name: p.worldName, Context: made.ID, Top: frame.Parent == nil}
	if err := (pending{installed}).wait(ctx, &world); err != nil {
		return 0, err
	}
	// Had the frame moved on meanwhile, the world would be in the wrong document.
	if same, err := frame.Current(ctx); err != nil || !same {
		return 0, cmp.Or(err, cdp.ErrNoContext)
	}
	p.save(ctx, func(saved *refs.Page) {
		const mostWorlds = 256 // frames come and go
		if saved.Worlds == nil || len(saved.Worlds) >= mostWorlds {
			saved.Worlds = map[string]refs.World{}
		}
		if world.Top {
			maps.DeleteFunc(saved.Worlds, func(_ string, other refs.World) bool { return other.Top })
		}
		saved.Worlds[frame.ID] = world
	})
	return made.ID, nil
}

// save changes what is known about the page, where losing the change costs only time.
func (p *Page) save(ctx context.Context, change func(*refs.Page)) { _ = p.mustSave(ctx, change) }

func (p *Page) mustSave(ctx context.Context, change func(*refs.Page)) error {
	change(&p.saved)
	return p.Store.UpdatePage(ctx, change)
}

// forget drops what may have gone with a document.
func (p *Page) forget() { p.top, p.info, p.doubtful = nil, nil, true }

// object is a value that stays in the page, as an argument or a result.
type object string

// pending is a call into the library.
type pending struct{ *cdp.Call }

// start calls a function of the library without waiting for its result.
func (p *Page) start(ctx context.Context, frame *capture.Frame, byValue bool, name string, args ...any) (pending, error) {
	world, err := p.world(ctx, frame)
	if err != nil {
		return pending{}, err
	}
	arguments := argumentsOf(append([]any{frame.Doc, name}, args...))
	if !byValue {
		p.holding[frame.Session] = true
	}
	return pending{frame.Session.Send(ctx, "Runtime.callFunctionOn", cdp.Params{
		"executionContextId": world, "functionDeclaration": dispatchSource, "arguments": arguments,
		"returnByValue": byValue, "awaitPromise": true, "silent": true, "objectGroup": objectGroup,
	})}, nil
}

func argumentsOf(args []any) []cdp.Params {
	arguments := make([]cdp.Params, len(args))
	for i, arg := range args {
		switch held, isObject := arg.(object); {
		case isObject && held != "":
			arguments[i] = cdp.Params{"objectId": held}
		case isObject:
			arguments[i] = cdp.Params{"value": nil}
		default:
			arguments[i] = cdp.Params{"value": arg}
		}
	}
	return arguments
}

func (c pending) reply(ctx context.Context) (cdp.Evaluation, error) {
	var reply cdp.Evaluation
	switch err := c.Wait(ctx, &reply); {
	case err != nil:
		return reply, err
	case reply.Exception == nil:
		return reply, nil
	case string(reply.Exception.Thrown.Value) == `"gone"`:
		return reply, cdp.ErrNoContext
	}
	return reply, fmt.Errorf("our code failed in the page: %w", reply.Exception)
}

func (c pending) wait(ctx context.Context, result any) error {
	reply, err := c.reply(ctx)
	if err != nil {
		return err
	}
	return reply.Decode(result)
}

// call runs a function of the library and decodes what it returns.
func (p *Page) call(ctx context.Context, frame *capture.Frame, result any, name string, args ...any) error {
	call, err := p.start(ctx, frame, true, name, args...)
	if err == nil {
		err = call.wait(ctx, result)
	}
	return p.distrust(frame, err)
}

// callEntry runs a function that is not in the library, in our world.
func (p *Page) callEntry(ctx context.Context, frame *capture.Frame, result any, source string, args ...any) error {
	world, err := p.world(ctx, frame)
	if err != nil {
		return err
	}
	return p.distrust(frame, pending{frame.Session.Send(ctx, "Runtime.callFunctionOn", cdp.Params{
		"executionContextId": world, "functionDeclaration": source, "arguments": argumentsOf(args), "returnByValue": true, "silent": true,
	})}.wait(ctx, result))
}

// hold runs a function of the library and leaves what it returns in the page.
// The object is "" if that is null.
func (p *Page) hold(ctx context.Context, frame *capture.Frame, name string, args ...any) (cdp.Object, error) {
	call, err := p.start(ctx, frame, false, name, args...)
	if err != nil {
		return cdp.Object{}, err
	}
	return p.held(ctx, frame, call)
}

func (p *Page) held(ctx context.Context, frame *capture.Frame, call pending) (cdp.Object, error) {
	reply, err := call.reply(ctx)
	return reply.Result, p.distrust(frame, err)
}

// distrust has the next call make a new world, if the saved one did not answer.
func (p *Page) distrust(frame *capture.Frame, err error) error {
	if errors.Is(err, cdp.ErrNoContext) {
		delete(p.saved.Worlds, frame.ID)
	}
	return err
}

// resolve makes nodes of one frame into objects of our world. One that is gone becomes "".
func (p *Page) resolve(ctx context.Context, frame *capture.Frame, nodes ...int) ([]any, error) {
	world, err := p.world(ctx, frame)
	if err != nil {
		return nil, err
	}
	p.holding[frame.Session] = true
	calls := make([]*cdp.Call, len(nodes))
	for i, node := range nodes {
		calls[i] = frame.Session.Send(ctx, "DOM.resolveNode", cdp.Params{"backendNodeId": node, "executionContextId": world, "objectGroup": objectGroup})
	}
	objects := make([]any, len(nodes))
	for i, call := range calls {
		var reply struct {
			Object cdp.Object `json:"object"`
		}
		if err := call.Wait(ctx, &reply); err != nil && !errors.Is(err, cdp.ErrNoNode) {
			return nil, p.distrust(frame, err)
		}
		objects[i] = object(reply.Object.ID)
	}
	return objects, nil
}

func (p *Page) resolveOne(ctx context.Context, frame *capture.Frame, node int) (object, error) {
	objects, err := p.resolve(ctx, frame, node)
	if err != nil {
		return "", err
	}
	if held, _ := objects[0].(object); held != "" {
		return held, nil
	}
	return "", cdp.ErrNoNode
}

// domNode is what Chromium says about a node.
type domNode struct {
	ID    int    `json:"backendNodeId"`
	Frame string `json:"frameId"` // of an iframe's content
	Roots []struct {
		ID   int    `json:"backendNodeId"`
		Type string `json:"shadowRootType"`
	} `json:"shadowRoots"`
}

func describeNode(ctx context.Context, frame *capture.Frame, held object) (domNode, error) {
	var reply struct {
		Node domNode `json:"node"`
	}
	err := frame.Session.Call(ctx, "DOM.describeNode", cdp.Params{"objectId": held}, &reply)
	return reply.Node, err
}
