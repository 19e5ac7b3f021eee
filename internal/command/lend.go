package command

import "maps"

// Lend makes the call's own global options, and some more, hold for the steps
// that it runs, until restore is called.
func (c *Call) Lend(more ...string) (restore func()) {
	before := c.Defaults
	lent := Values{}
	maps.Copy(lent, before)
	for _, global := range GlobalOptions() {
		more = append(more, global.Name)
	}
	for _, name := range more {
		if findParam(c.Command.Args, name) == nil && c.Given(name) {
			lent[name] = c.Step.Values[name]
		}
	}
	if c.Given("port") {
		delete(lent, "cdp") // which would go first
	}
	c.Defaults = lent
	return func() { c.Defaults = before }
}

// Typed reports whether the call is the command line itself, rather than a step
// of a batch, a workflow or an MCP client.
func (c *Call) Typed() bool { return c.Defaults == nil }
