package mcp

import (
	"slices"
	"strings"

	"agent-attach/internal/command"
)

// access is what a tool may do. Clients run a reading tool without asking their
// user, so the line between the two is drawn here, in one place.
type access int

const (
	reading access = iota
	acting
	never
)

func among(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

func hasOption(c *command.Command, name string) bool {
	return slices.ContainsFunc(c.Options, func(p command.Param) bool { return p.Name == name })
}

// commandAccess is what the plainest use of a command needs.
func commandAccess(c *command.Command) access {
	needed := reading
	switch {
	case c.ForUser:
		return never
	case c.Acts, c.Changes:
		needed = acting
	}
	for _, arg := range c.Args {
		if !arg.Optional {
			needed = max(needed, paramAccess(arg))
		}
	}
	return needed
}

// paramAccess is what giving an argument or an option needs.
func paramAccess(p command.Param) access {
	kind, _, _ := strings.Cut(p.Placeholder(), "|")
	switch {
	case p.ForUser:
		return never
	case p.Acts, among(kind, "JS FILE DIR PATH"):
		return acting
	}
	return reading
}

// fullAccess is the most that any use of a command needs.
func fullAccess(c *command.Command) access {
	needed := commandAccess(c)
	for _, p := range slices.Concat(c.Args, c.Options) {
		if own := paramAccess(p); own != never {
			needed = max(needed, own)
		}
	}
	return needed
}

// openGlobals are the global options that a call may give. It can choose the app only if the user has not.
func openGlobals(c *command.Call) []command.Param {
	names := "target timeout"
	if c.String("port")+c.String("cdp")+c.String("app") == "" && c.Profile.Endpoint == nil {
		names += " port app"
	}
	return slices.DeleteFunc(command.GlobalOptions(), func(p command.Param) bool { return !among(p.Name, names) })
}
