package intent

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agent-attach/internal/fault"
)

// Each provider's settings are tried against a server of the test's own, which fails once in that provider's way.
func TestProvidersAreAskedAndUnderstoodInTheirOwnWay(t *testing.T) {
	const quota = "You exceeded your current quota, please check your plan and billing details. For more information, see the limits."
	for _, c := range []struct {
		name, provider string
		loose          bool
		failure        string // a status and a body
		formats        string // of the requests, in turn
		want           string // in the answer, or in the error and its hint
	}{
		{"strict schema", "openai", false, "", "json_schema", "answered"},
		{"no credit", "openai", false, `429 {"error":{"message":"` + quota + `","type":"insufficient_quota","code":"insufficient_quota"}}`, "json_schema", "out of credit"},
		{"rate limit", "openai", false, `429 {"error":{"message":"Add a payment method under billing.","code":"rate_limit_exceeded"}}`, "json_schema json_schema", "answered"},
		{"retired model", "openai", false, `404 {"error":{"message":"The model does not exist","code":"model_not_found"}}`, "json_schema", "check --model"},
		{"strict schema", "anthropic", false, "", "json_schema", "answered"},
		{"loose schema", "anthropic", true, "", "none", "answered"},
		{"overloaded", "anthropic", false, `529 {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, "json_schema json_schema", "answered"},
		{"rate limit", "gemini", false, `429 [{"error":{"code":429,"message":"` + quota + `","details":[{},{"retryDelay":"0.01s"}]}}]`, "json_schema json_schema", "answered"},
		{"long pause", "gemini", false, `429 [{"error":{"code":429,"message":"` + quota + `","details":[{"retryDelay":"7200s"}]}}]`, "json_schema", "a pause of 2h"},
		{"bad key", "gemini", false, `400 [{"error":{"code":400,"message":"API key not valid: made-up"}}]`, "json_schema", `"API key not valid: (the key)" check the key`},
		{"JSON mode", "deepseek", false, "", "json_object", "answered"},
		{"no credit", "deepseek", false, `402 {"error":{"message":"Insufficient Balance"}}`, "json_object", "out of credit"},
		{"broken off", "deepseek", false, `200 {"choices":[{"message":{"content":"{"},"finish_reason":"insufficient_system_resource"}]}`, "json_object json_object", "answered"},
		{"late error", "openrouter", false, `200 {"error":{"code":403,"message":"Input was flagged"}}`, "json_schema", `403: "Input was flagged"`},
		{"error in a choice", "openrouter", false, `200 {"choices":[{"finish_reason":"error","error":{"code":502,"message":"down"}}]}`, "json_schema json_schema", "answered"},
		{"timeout", "openrouter", false, `408 {"error":{"code":408,"message":"timed out"}}`, "json_schema json_schema", "answered"},
		{"model without schemas", "openrouter", false, `400 {"error":{"code":400,"message":"Provider returned error","metadata":{"raw":"response_format is unsupported"}}}`, "json_schema none", "answered"},
		{"error as a string", "ollama", false, `404 {"error":"model not found"}`, "json_schema", "model not found"},
		{"loading", "", false, `503 {"error":{"code":503,"message":"Loading model"}}`, "json_schema json_schema", "answered"},
		{"small context", "", false, `400 {"error":{"code":400,"message":"request exceeds the available context size"}}`, "json_schema", "at least 4,096 tokens"},
	} {
		t.Run(c.provider+" "+c.name, func(t *testing.T) {
			t.Parallel()
			var formats []string
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				var request struct {
					Format struct{ Type string } `json:"response_format"`
				}
				request.Format.Type = "none"
				if err := json.NewDecoder(r.Body).Decode(&request); err != nil || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer made-up" {
					t.Errorf("a request for %s with %q: %v", r.URL, r.Header.Get("Authorization"), err)
				}
				body := `{"choices":[{"message":{"content":"answered"},"finish_reason":"stop"}]}`
				if formats = append(formats, request.Format.Type); len(formats) == 1 && c.failure != "" {
					status, _ := strconv.Atoi(c.failure[:3])
					w.WriteHeader(status)
					body = c.failure[3:]
				}
				_, _ = io.WriteString(w, "\n"+body) // as servers that keep the connection alive do
			}))
			env := map[string]string{"AGENT_ATTACH_API_KEY": "made-up"}
			chosen, err := resolveSettings(c.provider, "any", server.URL+"/v1", func(name string) string { return env[name] })
			if err != nil {
				t.Fatal(err)
			}
			m := &model{settings: *chosen, limit: time.Minute}
			got, err := m.ask(t.Context(), question{system: "JSON", user: "?", schema: json.RawMessage("{}"), strict: !c.loose})
			if server.Close(); err != nil {
				got = err.Error() + " " + fault.From(err).Hint
			}
			if (err == nil) != (c.want == "answered") || !strings.Contains(got, c.want) || !slices.Equal(formats, strings.Fields(c.formats)) {
				t.Errorf("got %q after %q, want %q after %q", got, formats, c.want, c.formats)
			}
		})
	}
}

func TestADraftAmongThoughtsIsNoAnswer(t *testing.T) {
	for answer, want := range map[string]string{
		`<think>{"action":"draft"}</think>{"action":"final"}`:  "final",
		`Maybe {"action":"draft"}</think> {"action":"final"}`:  "final",
		`{"action":"final","text":"</think>{\"action\":1}"}`:   "final",
		`<think>Maybe {"action":"draft"}, but on the other ha`: "",
	} {
		var got planned
		if err := decodeAnswer(answer, &got); got.Action != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", answer, got.Action, err)
		}
	}
}
