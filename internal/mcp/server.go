package mcp

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
)

// server answers tool calls with the runner that started it, whose connections
// last from call to call. Each call lists the app's targets anew, which is how
// it finds the app again after a restart.
type server struct {
	*command.Runner
	most    access // that any tool may have
	globals []command.Param
	budget  int
}

func newServer(c *command.Call, budget int) *server {
	s := &server{Runner: c.Runner, most: acting, globals: openGlobals(c), budget: budget}
	if c.ReadOnly() {
		s.most = reading
	}
	c.Lend() // for as long as the process lives
	delete(s.Defaults, "json")
	// Standard input and output are the client's, and between calls the app's dialogs are the user's.
	s.Stdin, s.Stream, s.Ask, s.Listen = nil, nil, nil, false
	return s
}

func (s *server) serve(ctx context.Context, version string) error {
	service := sdk.NewServer(&sdk.Implementation{Name: "agent-attach", Version: version}, &sdk.ServerOptions{
		Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	for _, t := range s.tools() {
		service.AddTool(s.definition(t), func(call context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			running, cancel := context.WithCancelCause(ctx)
			defer cancel(nil)
			defer context.AfterFunc(call, func() { cancel(fault.New(fault.Interrupted, "the client cancelled the call")) })()
			s.Progress = progressOf(running, request)
			return s.call(running, t, request), nil
		})
	}
	service.AddTool(helpDefinition(), s.callHelp)
	if err := service.Run(ctx, newQueue(&sdk.StdioTransport{})); err != nil && ctx.Err() == nil && !errors.Is(err, io.EOF) && !strings.HasSuffix(err.Error(), ": EOF") {
		return fault.New(fault.Usage, "the MCP connection failed: %w", err).WithHint("standard input must be JSON-RPC from an MCP client, one message a line")
	}
	return nil
}

func (s *server) call(ctx context.Context, t tool, request *sdk.CallToolRequest) *sdk.CallToolResult {
	step, err := s.step(t, request.Params.Arguments)
	if err != nil {
		return refusal(err)
	}
	budget, err := s.addDefaults(step)
	if err != nil {
		return refusal(err)
	}
	return answer(step, s.RunAndIdle(ctx, step), budget)
}

// addDefaults gives a step what a client is better off with than a script: a limit, and an
// action's diff. budget is what its answer still has to be cut to, or 0.
func (s *server) addDefaults(step command.Step) (budget int, err error) {
	c, values := s.Table.Find(step.Command), step.Values
	if budget = s.budget; values[budgetName] != nil {
		if budget, err = readBudget(strings.Join(values[budgetName], " ")); err != nil {
			return 0, err
		}
	}
	// A command that keeps to a budget by itself knows better what to leave out.
	if delete(values, budgetName); hasOption(c, budgetName) && values["save"] == nil {
		values[budgetName], budget = []string{strconv.Itoa(budget)}, 0
	}
	// Code has its value for an answer, and plain words and workflows say what they did without being asked.
	runsCode := slices.ContainsFunc(c.Args, func(arg command.Param) bool { return arg.Placeholder() == "JS" })
	if c.Acts && values["diff"] == nil && !runsCode && !c.RunsSteps && c.Group != command.GroupIntent {
		values["diff"] = []string{"true"}
	}
	return budget, nil
}

func (s *server) callHelp(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	var text string
	given, err := readFields(request.Params.Arguments, "the arguments")
	if err == nil {
		text, err = given.takeCommand()
	}
	if err == nil {
		text, err = s.help(text)
	}
	if err != nil {
		return refusal(err), nil
	}
	return textResult(text), nil
}

// progressOf passes a long command's progress on to a client that asked for it.
func progressOf(ctx context.Context, request *sdk.CallToolRequest) func(string) {
	token, count := request.Params.GetProgressToken(), 0.0
	if token == nil {
		return nil
	}
	return func(line string) {
		count++
		// A client that has gone shows when the answer is written.
		_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: line})
	}
}
