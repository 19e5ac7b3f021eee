package intent

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
)

// provider is a service that speaks OpenAI's chat completions.
type provider struct {
	name, url string
	keys      string // the variables that may have its key
	model     string // the default, if it has one
	format    format
}

// format is the response_format that a provider takes.
type format int

const (
	anySchema    format = iota
	strictSchema        // json_schema, but only with "strict"
	anyObject           // json_object
	noFormat
)

func providers() []provider {
	return []provider{
		{name: "openai", url: "https://api.openai.com/v1", keys: "OPENAI_API_KEY", model: "gpt-6-luna"},
		{name: "anthropic", url: "https://api.anthropic.com/v1", keys: "ANTHROPIC_API_KEY", model: "claude-haiku-4-5", format: strictSchema},
		{name: "gemini", url: "https://generativelanguage.googleapis.com/v1beta/openai", keys: "GEMINI_API_KEY GOOGLE_API_KEY", model: "gemini-flash-latest"},
		{name: "deepseek", url: "https://api.deepseek.com", keys: "DEEPSEEK_API_KEY", model: "deepseek-flash", format: anyObject},
		{name: "openrouter", url: "https://openrouter.ai/api/v1", keys: "OPENROUTER_API_KEY", model: "openrouter/auto"},
		{name: "ollama", url: "http://localhost:11434/v1"},
	}
}

func providerNames() []string {
	var names []string
	for _, p := range providers() {
		names = append(names, p.name)
	}
	return append(names, "none")
}

const modelSetUp = "set up a model: OPENAI_API_KEY, or AGENT_ATTACH_PROVIDER with that provider's key, or AGENT_ATTACH_BASE_URL"

func needsModel(what string) error {
	return fault.New(fault.Model, "%s needs a model, and none is set up", what).WithHint(modelSetUp)
}

// settings say which model to ask, and with which key.
type settings struct {
	provider
	key string
}

// origin is the server's address without the rest of its URL, which can hold a key.
func (s settings) origin() string {
	u, _ := url.Parse(s.url) // checked when it was chosen
	return u.Scheme + "://" + u.Host
}

// CheckModel says which model the environment sets up, or "" if none. It makes no connection.
func CheckModel(getenv func(string) string) (string, error) {
	s, err := resolveSettings("", "", "", getenv)
	if s == nil {
		return "", err
	}
	return s.model + " at " + s.origin(), nil
}

// chooseModel returns nil if no model is set up. It makes no connection.
func chooseModel(c *command.Call) (*model, error) {
	// What a step or a workflow gives. The environment is weighed by resolveSettings.
	given := func(name string) string {
		if c.Given(name) || len(c.Defaults[name]) > 0 {
			return c.String(name)
		}
		return ""
	}
	// A workflow or a batch file comes with a project, and must not be able to send the screen elsewhere.
	name, address := given("provider"), given("base-url")
	usual := strings.TrimSpace(c.Getenv("AGENT_ATTACH_PROVIDER"))
	switch {
	case address != "" && !onCommandLine(c, "base-url", address):
		return nil, onlyFromCommandLine("base-url", "AGENT_ATTACH_BASE_URL")
	case name != "" && name != "none" && !strings.EqualFold(name, usual) && !onCommandLine(c, "provider", name):
		return nil, onlyFromCommandLine("provider", "AGENT_ATTACH_PROVIDER")
	}
	chosen, err := resolveSettings(name, given("model"), address, c.Getenv)
	if chosen == nil {
		return nil, err
	}
	m := &model{settings: *chosen, limit: c.Command.Timeout}
	if c.Given("timeout") { // the default of a whole workflow is meant for elements
		m.limit = c.Timeout()
	}
	return m, nil
}

// onCommandLine is stricter than Call.Typed: a value may be lent by "run", which may itself be a line of a batch file.
func onCommandLine(c *command.Call, option, value string) bool {
	return slices.ContainsFunc(c.CommandLine[option], func(typed string) bool { return strings.EqualFold(strings.TrimSpace(typed), value) })
}

func onlyFromCommandLine(option, variable string) error {
	return fault.New(fault.Usage, "--%s is only taken from the command line, never from a file or a tool call", option).WithHint("set %s", variable)
}

// resolveSettings combines options with the environment, so that a key only goes where it was meant to.
func resolveSettings(name, modelName, address string, getenv func(string) string) (*settings, error) {
	env := func(variable string) string { return strings.TrimSpace(getenv(variable)) }
	key := env("AGENT_ATTACH_API_KEY")
	if usual := strings.ToLower(env("AGENT_ATTACH_PROVIDER")); name == "" || name == usual || usual == "" && env("AGENT_ATTACH_BASE_URL") == "" {
		if address != "" && usual != "" && env("AGENT_ATTACH_BASE_URL") == "" {
			key = "" // it is that provider's
		}
		name, modelName, address = cmp.Or(name, usual), cmp.Or(modelName, env("AGENT_ATTACH_MODEL")), cmp.Or(address, env("AGENT_ATTACH_BASE_URL"))
	} else if address == "" {
		key = "" // the environment is set up for another service
	}
	switch {
	case name == "none":
		return nil, nil // no model is no failure
	case name != "" || address != "":
	case env("OPENAI_API_KEY") != "" && env("OPENAI_BASE_URL") == "": // with that URL set, the key is some other service's
		name, key = "openai", ""
	case modelName != "":
		return nil, fault.New(fault.Usage, "a model is named, but not who serves it").WithHint("add --provider NAME or --base-url URL")
	default:
		return nil, nil // as above
	}

	s := &settings{provider{name: "compatible", model: "default"}, key}
	if at := slices.IndexFunc(providers(), func(p provider) bool { return p.name == name }); at >= 0 {
		s.provider = providers()[at]
	} else if name != "" {
		return nil, fault.New(fault.Usage, "AGENT_ATTACH_PROVIDER must be one of: %s", strings.Join(providerNames(), ", "))
	}
	address = strings.TrimSuffix(strings.TrimRight(address, "/"), "/chat/completions")
	if address == "" || address == s.url {
		for variable := range strings.FieldsSeq(s.keys) {
			s.key = cmp.Or(s.key, env(variable))
		}
		if s.key == "" && s.keys != "" {
			return nil, fault.New(fault.Usage, "%s needs a key", s.name).WithHint("set %s, or use --provider none", strings.Fields(s.keys)[0])
		}
	} else if u, err := url.Parse(address); err != nil || !among(u.Scheme, "http https") || u.Host == "" {
		return nil, fault.New(fault.Usage, "the model's base URL must start with http:// or https://").WithHint("as in: --base-url http://localhost:8080/v1")
	}
	if s.url, s.model = cmp.Or(address, s.url), cmp.Or(modelName, s.model); s.model == "" {
		return nil, fault.New(fault.Usage, "%s has no default model", s.name).WithHint("name one with --model or AGENT_ATTACH_MODEL")
	}
	return s, nil
}
