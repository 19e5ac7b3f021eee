package command

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// tracer logs CDP traffic. It writes when a step ends, because only then is it
// known which values were secret.
type tracer struct {
	mu        sync.Mutex
	on        bool
	messages  []traced
	secretive bool
}

type traced struct {
	at   time.Time
	sent bool
	data []byte
}

// start begins a trace into a file, unless the path is "" or a step around this one is tracing.
func (t *tracer) start(path string) (end func(*refs.Secrets) error, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if path == "" || t.on {
		return func(*refs.Secrets) error { return nil }, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fault.New(fault.BadFile, "cannot write the trace: %w", err)
	}
	t.on = true
	return func(secrets *refs.Secrets) error {
		_, err := file.Write(t.take(secrets))
		if err = errors.Join(err, file.Close()); err != nil {
			return fmt.Errorf("the trace is incomplete: %w", err)
		}
		return nil
	}, nil
}

func (t *tracer) record(sent bool, data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.on {
		t.messages = append(t.messages, traced{time.Now(), sent, data})
	}
}

// conceal hides keys, text and what our code in the page says, if the page has a secret.
func (t *tracer) conceal(secretive bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.secretive = t.secretive || secretive
}

func (t *tracer) take(secrets *refs.Secrets) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	var out bytes.Buffer
	for _, entry := range t.messages {
		var message map[string]any
		if json.Unmarshal(entry.data, &message) != nil {
			message = map[string]any{"malformed": len(entry.data)}
		}
		method, _ := message["method"].(string)
		for _, body := range []string{"params", "result", "error"} {
			switch fields, _ := message[body].(map[string]any); {
			case fields == nil:
			case t.withheld(method, fields):
				message[body] = map[string]any{"withheldBytes": len(entry.data)}
			default:
				message[body] = masked(fields, secrets)
			}
		}
		message["at"], message["direction"] = entry.at.Format("15:04:05.000000"), map[bool]string{true: "sent", false: "received"}[entry.sent]
		line, _ := json.Marshal(message) // it was JSON a moment ago
		out.WriteString(render.JSON(line) + "\n")
	}
	t.on, t.messages, t.secretive = false, nil, false
	return out.Bytes()
}

// withheld picks the bodies in which a secret could be without our knowing it:
// whole screens, pictures, logs, what a person types, and requests with their headers.
func (t *tracer) withheld(method string, fields map[string]any) bool {
	logs := slices.Contains([]string{
		"Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded", "Runtime.bindingCalled", "Page.javascriptDialogClosed",
	}, method)
	_, properties := fields["result"].([]any)
	if t.secretive && (fields["result"] != nil || fields["arguments"] != nil || fields["key"] != nil || fields["text"] != nil) {
		return true
	}
	return logs || properties || strings.HasPrefix(method, "Network.") ||
		slices.ContainsFunc([]string{"documents", "nodes", "data", "node"}, func(name string) bool { return fields[name] != nil })
}

func masked(value any, secrets *refs.Secrets) any {
	const longest = 400
	switch value := value.(type) {
	case string:
		return render.Shorten(secrets.ScrubAll(value), longest)
	case []any:
		for i := range value {
			value[i] = masked(value[i], secrets)
		}
	case map[string]any:
		if value["chain"] != nil { // a ref's witness, which quotes the screen
			return "withheld"
		}
		for name := range value {
			value[name] = masked(value[name], secrets)
		}
	}
	return value
}
