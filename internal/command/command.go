// Package command owns the table of commands, and the one format and runner for
// steps. Every interface is made from the table, so a command is written once.
package command

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Command is one entry of the table.
type Command struct {
	Name     string // one word or two, as in "get text"
	Group    string // its heading in help
	Summary  string
	Help     string   // more, if the summary is not enough
	Examples []string // without the program's name
	Args     []Param
	Options  []Param
	// Acts says that it may change the app. A command that does so only with some
	// option has Acts on that option instead.
	Acts bool
	// RunsSteps says that it acts only through other steps, each of which is checked in its turn.
	RunsSteps bool
	// Changes says that it changes what we have stored, and leaves the app alone.
	Changes bool
	// ForUser says that it streams, waits for a person or is the user's own decision, so MCP does not serve it.
	ForUser bool
	Follows Follow
	Timeout time.Duration // if not the usual
	// Extra is the time that the command takes by its nature, on top of its timeout.
	Extra func(*Call) time.Duration
	// Planner says that intent may choose this command although it is not built in.
	Planner bool
	// Check says what is wrong with values that are each valid, if they depend on each other.
	Check func(*Command, Values) error
	Run   func(context.Context, *Call) (Result, error)
}

// Follow says which target a command goes to without --target, unless it is given a ref.
type Follow int

// The ways of following.
const (
	FollowDefault Follow = iota
	FollowRefs           // the target whose refs were printed last
	FollowInput          // the target last snapshotted or acted on
)

// The headings of help, in order.
const (
	GroupLook     = "Look"
	GroupAct      = "Act"
	GroupRead     = "Read and wait"
	GroupRawInput = "Keyboard and mouse"
	GroupIntent   = "Plain words"
	GroupTest     = "Test"
	GroupApp      = "Targets"
	GroupOther    = "Other"
)

// Groups lists the headings of help.
func Groups() []string {
	return []string{GroupLook, GroupAct, GroupRawInput, GroupRead, GroupIntent, GroupTest, GroupApp, GroupOther}
}

// Type is what the value of a parameter is.
type Type int

// The types.
const (
	Word     Type = iota // any string
	Text                 // any string; as an argument, even one that looks like an option
	Locator              // a ref or another locator
	Switch               // an option without a value
	Count                // a whole number that is not negative
	Number               // any number
	Duration             // such as 5s; a bare number is milliseconds
)

// Param is an argument or an option.
type Param struct {
	Name     string
	Short    string // an option's one-letter form
	Type     Type
	Value    string // what help calls an option's value
	Help     string
	Choices  []string
	Default  string
	Env      []string // variables that stand in for an option; the first one set wins
	Optional bool     // of an argument
	Repeated bool     // the last argument, or an option that may be given again
	Acts     bool     // giving this option makes the command an action
	MayBeRef bool     // it is no Locator, but a ref is among the things that it takes
	IsSource bool     // the option stands in for the last argument, which is then read from elsewhere
	ForUser  bool     // it is for the user to give, and not for an MCP client
}

// Placeholder is what help and errors call the parameter's value.
func (p Param) Placeholder() string {
	switch {
	case p.Value != "":
		return p.Value
	case p.Choices != nil:
		return strings.Join(p.Choices, "|")
	}
	return strings.ToUpper(p.Name)
}

// Usage writes the command with its arguments.
func (c *Command) Usage() string {
	words := []string{c.Name}
	for _, arg := range c.Args {
		word := arg.Placeholder()
		if arg.Repeated {
			word += "..."
		}
		if arg.Optional {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// CanAct reports whether any use of the command is an action.
func (c *Command) CanAct() bool {
	return c.Acts || slices.ContainsFunc(c.Options, func(p Param) bool { return p.Acts })
}

// OwnOptions are the command's options without the global ones.
func (c *Command) OwnOptions() []Param {
	options := slices.Clone(c.Options)
	if c.CanAct() {
		for _, shared := range actionOptions() {
			if findParam(options, shared.Name) == nil {
				options = append(options, shared)
			}
		}
	}
	return options
}

func (c *Command) params() []Param { return slices.Concat(c.Args, c.OwnOptions(), GlobalOptions()) }

func findParam(params []Param, name string) *Param {
	for i := range params {
		if params[i].Name == name {
			return &params[i]
		}
	}
	return nil
}

// Table is all the commands of the program.
type Table []*Command

// Find returns the command with a name, or nil.
func (t Table) Find(name string) *Command {
	if i := slices.IndexFunc(t, func(c *Command) bool { return c.Name == name }); i >= 0 {
		return t[i]
	}
	return nil
}

// Family lists the commands whose names start with a word and go on.
func (t Table) Family(word string) Table {
	return slices.DeleteFunc(slices.Clone(t), func(c *Command) bool { return !strings.HasPrefix(c.Name, word+" ") })
}
