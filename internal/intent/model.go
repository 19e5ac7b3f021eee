package intent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/render"
)

// model asks a language model, in the one shape that every provider takes: a
// system and a user message, no tools, no temperature and no token limit.
type model struct {
	settings
	// limit is the time for all calls together, counted from the first.
	limit time.Duration
	began time.Time
	usage Usage
}

// question is one request to a model.
type question struct {
	system, user string
	picture      []byte // a PNG, or nil
	schema       json.RawMessage
	strict       bool
}

// used is nil until the model has been asked.
func (m *model) used() *Usage {
	if m == nil || m.usage.Calls == 0 {
		return nil
	}
	return &m.usage
}

func (m *model) deadline() time.Time { return m.began.Add(m.limit) }

func (m *model) request(q question) openai.ChatCompletionRequest {
	user := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: q.user}
	if q.picture != nil {
		user.Content, user.MultiContent = "", []openai.ChatMessagePart{
			{Type: openai.ChatMessagePartTypeText, Text: q.user},
			{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: "data:image/png;base64," + base64.StdEncoding.EncodeToString(q.picture)}},
		}
	}
	request := openai.ChatCompletionRequest{Model: m.model, Messages: []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: q.system}, user}}
	switch {
	case m.format == anySchema, m.format == strictSchema && q.strict:
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: q.schema, Strict: q.strict},
		}
	case m.format == anyObject:
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	return request
}

// ask returns the model's answer, after trying again where that may help.
func (m *model) ask(ctx context.Context, q question) (string, error) {
	const attempts, firstPause = 4, 500 * time.Millisecond
	if m.usage.Calls++; m.began.IsZero() {
		m.began, m.usage.Provider, m.usage.Model = time.Now(), m.name, m.model
	}
	ctx, cancel := context.WithDeadlineCause(ctx, m.deadline(),
		fault.New(fault.Model, "the model had not finished after %s", m.limit).WithHint("allow more with --timeout"))
	defer cancel()
	config := openai.DefaultConfig(m.key)
	config.BaseURL, config.HTTPClient = m.url, transport{}
	client := openai.NewClientWithConfig(config)
	for attempt := 1; ; attempt++ {
		request := m.request(q)
		response, err := client.CreateChatCompletion(ctx, request)
		if err == nil && len(response.Choices) > 0 {
			m.usage.InputTokens += response.Usage.PromptTokens
			m.usage.OutputTokens += response.Usage.CompletionTokens
			m.usage.Model = cmp.Or(render.Shorten(render.Flatten(response.Model), 100), m.model)
			return answerOf(response.Choices[0])
		} else if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		rejected, known := errors.AsType[*rejection](err)
		if !known {
			rejected = &rejection{message: fmt.Sprint(err)}
		}
		if request.ResponseFormat != nil && rejected.isAboutFormat() {
			m.format = noFormat // the prompt describes it too
			continue
		}
		pause := cmp.Or(rejected.pause, firstPause<<(attempt-1))
		if !rejected.passes() || attempt >= attempts || time.Now().Add(pause).After(m.deadline()) {
			return "", rejected.explain(m.settings)
		}
		if err := page.Sleep(ctx, pause); err != nil {
			return "", err
		}
	}
}

// transport follows no redirect, which would take the key and the screen
// elsewhere, and turns each kind of failure into a rejection.
type transport struct{}

// Do implements openai.HTTPDoer.
func (transport) Do(request *http.Request) (*http.Response, error) {
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the URL, which may have a password in it
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, command.MaxText))
	if err != nil {
		return nil, err
	} else if rejected := rejectionIn(response, body); rejected != nil {
		return nil, rejected
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func answerOf(choice openai.ChatCompletionChoice) (string, error) {
	switch {
	case choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter:
		return "", fault.New(fault.Model, "the model refused: %s", render.Quote(cmp.Or(choice.Message.Refusal, "content filter"))).WithHint("reword the request, or try another --model")
	case choice.FinishReason == openai.FinishReasonLength:
		return "", fault.New(fault.Model, "the model's answer was cut off at its length limit").WithHint("ask for less, or use a model with a longer context")
	}
	return choice.Message.Content, nil
}

// ask puts a question to the task's model, and keeps both sides for --debug.
func (t *task) ask(ctx context.Context, q question) (string, error) {
	answer, err := t.model.ask(ctx, q)
	answer = t.vars.concealSome(answer, nil)
	t.debug.add("messages.txt", "--- system\n"+q.system+"\n--- user\n"+q.user+"\n--- model\n"+answer)
	return answer, err
}

// decodeAnswer reads the JSON object in an answer, even inside a code fence or after the model's thoughts.
func decodeAnswer(answer string, into any) error {
	// Thoughts may have drafts of the answer. Some chat templates open them in the prompt, so only their end shows.
	answer = strings.TrimSpace(answer)
	if !strings.HasPrefix(answer, "{") && !strings.HasPrefix(answer, "```") {
		if _, after, ended := strings.Cut(answer, "</think>"); ended || strings.HasPrefix(answer, "<think>") {
			answer = after
		}
	}
	at := strings.Index(answer, "{")
	if at < 0 {
		return errors.New("it has no JSON object")
	}
	return json.NewDecoder(strings.NewReader(answer[at:])).Decode(into)
}
