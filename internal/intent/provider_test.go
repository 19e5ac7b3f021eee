package intent

import (
	"strings"
	"testing"
)

// Nothing here connects: it only checks where a key would go.
func TestAKeyGoesOnlyToItsProvider(t *testing.T) {
	const own = "http://127.0.0.1:1/v1"
	for _, c := range []struct{ env, provider, url, want string }{
		{"", "", "", "no model"},
		{"ANTHROPIC_API_KEY=a GEMINI_API_KEY=g DEEPSEEK_API_KEY=d OPENROUTER_API_KEY=r", "", "", "no model"},
		{"AGENT_ATTACH_API_KEY=k", "", "", "no model"},
		{"OPENAI_API_KEY=o ANTHROPIC_API_KEY=a AGENT_ATTACH_API_KEY=k", "", "", "https://api.openai.com/v1 o"},
		{"OPENAI_API_KEY=o OPENAI_BASE_URL=" + own, "", "", "no model"},
		{"OPENAI_API_KEY=o", "none", "", "no model"},
		{"OPENAI_API_KEY=o", "", own, own + " "},
		{"OPENAI_API_KEY=o", "openai", own, own + " "},
		{"OPENAI_API_KEY=o AGENT_ATTACH_API_KEY=k AGENT_ATTACH_BASE_URL=" + own + "/", "", "", own + " k"},
		{"OPENAI_API_KEY=o ANTHROPIC_API_KEY=a AGENT_ATTACH_PROVIDER=Anthropic", "", "", "https://api.anthropic.com/v1 a"},
		{"OPENAI_API_KEY=o", "anthropic", "", "anthropic needs a key"},
		{"GOOGLE_API_KEY=g", "gemini", "", "https://generativelanguage.googleapis.com/v1beta/openai g"},
		{"AGENT_ATTACH_API_KEY=k", "openrouter", "", "https://openrouter.ai/api/v1 k"},
		{"AGENT_ATTACH_PROVIDER=deepseek AGENT_ATTACH_API_KEY=k OPENAI_API_KEY=o", "openai", "", "https://api.openai.com/v1 o"},
		{"AGENT_ATTACH_PROVIDER=deepseek AGENT_ATTACH_API_KEY=k", "", own, own + " "},
		{"AGENT_ATTACH_BASE_URL=" + own + " AGENT_ATTACH_API_KEY=k", "openai", "", "openai needs a key"},
		{"OPENAI_API_KEY=o AGENT_ATTACH_MODEL=m", "ollama", "", "http://localhost:11434/v1 "},
		{"AGENT_ATTACH_PROVIDER=claude", "", own, "AGENT_ATTACH_PROVIDER must be one of: openai, anthropic, gemini, deepseek, openrouter, ollama, none"},
		{"", "ollama", "", "ollama has no default model"},
		{"", "", "localhost:1", "the model's base URL must start with http:// or https://"},
	} {
		chosen, err := resolveSettings(c.provider, "", c.url, func(name string) string {
			_, rest, _ := strings.Cut(" "+c.env, " "+name+"=")
			value, _, _ := strings.Cut(rest, " ")
			return value
		})
		got := "no model"
		if err != nil {
			got = err.Error()
		} else if chosen != nil {
			got = chosen.url + " " + chosen.key
		}
		if got != c.want {
			t.Errorf("%s --provider %q --base-url %q: got %q, want %q", c.env, c.provider, c.url, got, c.want)
		}
	}
}
