// Package mcp owns the Model Context Protocol: the command table served as
// tools, and the tools of the user's own servers offered to intent's planner.
package mcp

import (
	"context"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
)

// Command is the entry that serves the table. version is the program's.
func Command(version string) *command.Command {
	return &command.Command{
		Name: "mcp", Group: command.GroupOther, ForUser: true, Summary: "serve these commands to an MCP client, over standard input and output",
		Help: "Global options hold for every call. The app need not be running yet, and may restart. " +
			"With --read-only the tools that act are left out.",
		Examples: []string{"mcp --port 9333", "mcp --read-only"},
		Options: []command.Param{
			{Name: budgetName, Type: command.Count, Value: "N", Default: "12000", Help: "the size of an answer, unless a call asks for another; 0 for no limit"},
		},
		Run: func(ctx context.Context, c *command.Call) (command.Result, error) {
			if c.Stdin == nil {
				return nil, fault.New(fault.Usage, "standard input is not free here").WithHint("let the MCP client start agent-attach mcp")
			}
			budget, err := readBudget(c.String(budgetName))
			if err != nil {
				return nil, err
			}
			// A mistake in the client's settings should show at once, not in every answer.
			if _, err := c.Endpoint(); fault.Is(err, fault.Usage) {
				return nil, err
			}
			if c.Ask != nil {
				c.Progress("note: waiting for an MCP client on standard input; this command belongs in that client's settings")
			}
			return nil, newServer(c, budget).serve(ctx, version)
		},
	}
}
