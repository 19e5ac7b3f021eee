package command

import "agent-attach/internal/page"

const (
	readOnlyVariable = "AGENT_ATTACH_READ_ONLY"
	portVariable     = "AGENT_ATTACH_PORT"
	appVariable      = "AGENT_ATTACH_APP"
)

// GlobalOptions go before or after any command.
func GlobalOptions() []Param {
	return []Param{
		{Name: "port", Value: "N", Help: "the app's debugging port (default 9222)", Env: []string{portVariable, "ELECTROBUN_CDP_PORT", "QUIVER_CDP_PORT"}},
		{Name: "app", Value: "NAME", Help: "a running app, by the name or process id that apps lists", Env: []string{appVariable}},
		{Name: "cdp", Value: "URL", Help: "the app's http or ws address, such as a forwarded port"},
		{Name: "target", Value: "T", Help: "a name, an id, or a piece of a title or URL", Env: []string{"AGENT_ATTACH_TARGET"}},
		{Name: "timeout", Type: Duration, Value: "TIME", Help: "how long to wait, as in 5s or 500 for milliseconds (default 5s)"},
		{Name: "session", Value: "NAME", Help: "keep separate refs and baselines, for agents that work at once", Env: []string{"AGENT_ATTACH_SESSION"}},
		{Name: "profile", Value: "FILE", Help: "the app's profile, in place of the agent-attach.yaml found here; or none", Env: []string{ProfileVariable}},
		{Name: "read-only", Type: Switch, Help: "refuse every action, and all JavaScript", Env: []string{readOnlyVariable}},
		{Name: "json", Type: Switch, Help: "print one JSON object, for errors too"},
		{Name: "trace", Value: "FILE", Help: "append the CDP traffic to a file, with secrets masked"},
	}
}

// actionOptions belong to every action.
func actionOptions() []Param {
	return []Param{
		{Name: "diff", Type: Switch, Help: "wait until the screen has settled, and print what changed"},
		{Name: "dialog", Choices: []string{page.Accept, page.Dismiss}, Help: "how to answer a confirm or a prompt", Env: []string{"AGENT_ATTACH_DIALOG"}},
		{Name: "dialog-text", Type: Text, Value: "TEXT", Help: "accept a prompt with this text"},
		{Name: "screenshot-on-failure", Type: Switch, Help: "save an annotated picture if the action is refused", Env: []string{"AGENT_ATTACH_SCREENSHOT_ON_FAILURE"}},
	}
}

// textSources are the ways of giving text other than as an argument.
func textSources() []Param {
	return []Param{
		{Name: "stdin", Type: Switch, IsSource: true, ForUser: true, Help: "read the text from standard input"},
		{Name: "file", Value: "FILE", IsSource: true, Help: "read the text from a file"},
		{Name: "secret", Value: "VAR", IsSource: true, Help: "take the text from an environment variable, and keep it out of all output"},
	}
}

func locatorArg() Param {
	return Param{Name: "locator", Type: Locator, Help: "a ref, a snapshot line, text=, label=, placeholder=, testid= or a CSS selector"}
}
