// Package intent owns the way from words to commands: a matcher for direct
// requests, and for the rest a loop in which a model plans and the table acts.
package intent

import (
	"slices"
	"time"

	"agent-attach/internal/command"
)

// Commands are this package's entries of the table.
func Commands() command.Table {
	const deadline = 2 * time.Minute
	schema := command.Param{Name: "schema", Value: "FILE", Help: "a JSON Schema that the data must satisfy"}
	all := []command.Param{{Name: "all", Type: command.Switch, Help: "of every app, without connecting"}}
	return command.Table{{
		Name: "intent", Group: command.GroupIntent, Summary: "do what a few words say, and check the result",
		Help: "Direct requests need no model: click, open, press, fill X with Y, type, check, select, switch to, scroll, " +
			`"... if found", joined by "then". Anything else needs one. With a model, --timeout is the deadline of the whole request (default 2m).`,
		Examples: []string{
			`intent "open the repo dialog"`, `intent "dismiss the banner if found, then switch to commits"`,
			`intent "log in as {{user}} with {{PASSWORD}}" --var user=ada --secret PASSWORD`,
		},
		Args: []command.Param{{Name: "goal", Repeated: true, Help: "what to do, in plain words"}},
		Options: slices.Concat([]command.Param{
			{Name: "dry-run", Type: command.Switch, Help: "print the plan, and do nothing"},
			{Name: "on", Type: command.Locator, Value: "LOCATOR", Help: "the element that the request is about"},
			{Name: "yes", Type: command.Switch, Help: "allow steps that delete, send or pay although the request does not say so"},
			{Name: "max-steps", Type: command.Count, Value: "N", Default: "10", Help: "give up after this many actions"},
			{Name: "vision", Type: command.Switch, Help: "also send the model an annotated screenshot"},
			{Name: "no-memory", Type: command.Switch, Help: "neither use nor keep what was learnt about this app"},
			schema,
		}, modelOptions()),
		Acts: true, Timeout: deadline, Run: runIntent,
	}, {
		Name: "extract", Group: command.GroupIntent, Summary: "read data off the screen as JSON, with a model",
		Help:     "It changes nothing. A long screen is read in parts; what a virtual list has not drawn is reported as missing.",
		Examples: []string{`extract "title, price of each row"`, `extract "the open invoices" --schema invoices.json --scope 'table "Invoices"'`},
		Args:     []command.Param{{Name: "what", Repeated: true, Help: "the data that is wanted, in plain words"}},
		Options: slices.Concat([]command.Param{
			schema, {Name: "scope", Short: "s", Type: command.Locator, Value: "LOCATOR", Help: "read only this element and what is in it"},
		}, modelOptions()),
		Timeout: deadline, Run: runExtract,
	}, {
		Name: "observe", Group: command.GroupIntent, Summary: "say what the screen is for, and its fields, main actions and blockers",
		Help:     "It needs no model. If one is set up, it words the purpose.",
		Examples: []string{"observe"}, Options: modelOptions(), Timeout: deadline, Run: runObserve,
	}, {
		Name: "memory list", Group: command.GroupIntent, Summary: "print what intent has learnt about this app",
		Examples: []string{"memory list"}, Options: all, Run: listMemory,
	}, {
		Name: "memory clear", Group: command.GroupIntent, Summary: "forget what intent has learnt about this app",
		Examples: []string{"memory clear --all"}, Options: all, Changes: true, Run: clearMemory,
	}}
}

func modelOptions() []command.Param {
	return []command.Param{
		{Name: "provider", ForUser: true, Choices: providerNames(), Value: "NAME", Env: []string{"AGENT_ATTACH_PROVIDER"}, Help: "openai, anthropic, gemini, deepseek, openrouter, ollama, or none for no model"},
		{Name: "model", ForUser: true, Value: "NAME", Env: []string{"AGENT_ATTACH_MODEL"}, Help: "the provider's name for the model"},
		{Name: "base-url", ForUser: true, Value: "URL", Env: []string{"AGENT_ATTACH_BASE_URL"}, Help: "any OpenAI-compatible server; its key is AGENT_ATTACH_API_KEY"},
		{Name: "var", Value: "K=V", Repeated: true, Help: "a value for {{K}}, which the model does not see"},
		{Name: "secret", Value: "K", Repeated: true, Help: "the same from the environment variable K, kept out of all output"},
		{Name: "debug", Value: "DIR", Help: "keep each step's snapshot, picture, messages and outcome"},
	}
}
