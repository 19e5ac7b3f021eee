package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agent-attach/internal/command"
)

type object = map[string]any

// ownCall is a command as our MCP server takes it. It asks for no more than the command line does.
func ownCall(args []string) *mcp.CallToolParams {
	switch args[0] {
	case "snapshot":
		return &mcp.CallToolParams{Name: "snapshot", Arguments: object{"interactive": true}}
	case "screenshot":
		return &mcp.CallToolParams{Name: "screenshot", Arguments: object{}}
	case "eval":
		return &mcp.CallToolParams{Name: "eval", Arguments: object{"script": args[1]}}
	case "intent":
		return &mcp.CallToolParams{Name: "intent", Arguments: object{"goal": args[1]}}
	}
	name, words := nameOf(args)
	rest, options := []string{}, object{}
	for ; len(words) > 0; words = words[1:] {
		if option, is := strings.CutPrefix(words[0], "--"); is {
			options[option], words = words[1], words[1:]
		} else {
			rest = append(rest, words[0])
		}
	}
	tool := "read"
	if c := command.Builtin().Find(name); c != nil && c.Acts {
		tool, options["diff"] = "act", false
	} else if options["against"] != nil || name == "run" {
		tool = "act"
	}
	return &mcp.CallToolParams{Name: tool, Arguments: object{"command": name, "args": rest, "options": options}}
}

// nameOf splits a command line after the command's name.
func nameOf(args []string) (name string, rest []string) {
	words := 1
	if len(args) > 1 && slices.Contains([]string{"get", "is", "diff", "keyboard", "mouse", "network", "tab"}, args[0]) {
		words = 2
	}
	return strings.Join(args[:words], " "), args[words:]
}

// peerCall is the same for agent-browser, whose tools have a name for each argument.
func peerCall(args []string) *mcp.CallToolParams {
	name, rest := nameOf(args)
	if name == "wait" && rest[0] == "--text" {
		name, rest = "wait for text", rest[1:]
	}
	params := strings.Fields(cmp.Or(map[string]string{
		"snapshot": "interactive", "wait for text": "text", "eval": "script", "press": "key", "keydown": "key", "keyup": "key",
		"get attr": "selector name", "keyboard type": "text", "keyboard inserttext": "text", "select": "selector values",
		"scroll": "direction amount - selector", "drag": "source target", "upload": "selector files",
		"find": "locator value action - name", "mouse move": "x y", "mouse wheel": "dy", "diff screenshot": "- baseline",
	}[name], "selector text"))
	arguments := object{}
	for i, value := range rest {
		switch param := params[i]; param {
		case "-":
		case "interactive":
			arguments[param] = true
		case "values", "files":
			arguments[param] = []string{value}
		case "amount", "x", "y", "dy":
			arguments[param] = json.Number(value)
		default:
			arguments[param] = value
		}
	}
	renamed := map[string]string{"wait": "wait for selector", "scrollintoview": "scroll into view", "keyboard inserttext": "keyboard insert text"}
	return &mcp.CallToolParams{Name: "agent_browser_" + strings.ReplaceAll(cmp.Or(renamed[name], name), " ", "_"), Arguments: arguments}
}

// overMCP times commands in a server that is already up.
func (t *tool) overMCP(ctx context.Context, steps [][]string) (total sample, err error) {
	callOf, serve := ownCall, []string{"mcp"}
	if t.name == agentBrowser {
		callOf, serve = peerCall, []string{"mcp", "--tools", "all"}
	}
	var calls []*mcp.CallToolParams
	for _, args := range steps {
		calls = append(calls, callOf(args))
	}
	server := exec.CommandContext(ctx, t.command[0], slices.Concat(t.command[1:], serve)...)
	server.Env, server.Dir = t.env, t.home
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return total, err
	}
	defer func() {
		_ = session.Close()
		if server.ProcessState != nil {
			total.peak = peakMemory(server.ProcessState)
		}
	}()
	began := time.Now()
	for _, call := range calls {
		result, err := session.CallTool(ctx, call)
		if err != nil {
			return total, err
		}
		for _, content := range result.Content {
			if text, isText := content.(*mcp.TextContent); isText {
				total.output += text.Text
			}
		}
		if result.IsError {
			return total, fmt.Errorf("%s over MCP: %s", t.name, total.output)
		}
	}
	total.took = time.Since(began)
	return total, nil
}
