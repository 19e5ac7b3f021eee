package flow

import (
	"context"
	"os"
	"regexp"
	"strings"

	json "github.com/goccy/go-json"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
)

// condition is what an if asks.
type condition struct {
	// fixed is the answer, if the parameters give it.
	fixed *bool
	// probe is an expect, a step with "if found", or a question for extract.
	probe *step
}

func (c *compiler) condition(n *node) *condition {
	as := func(name string, value node) *condition {
		value.key, value.spelling = name, name
		probe := c.exact(&node{place: n.place, shape: mapping, items: []*node{&value}})
		if probe == nil {
			return &condition{}
		}
		if probe.place, probe.text = n.place, summary(n); name == "expect" && n.get("timeout") == nil {
			probe.run.Values["timeout"] = []string{"0"}
		}
		return &condition{probe: probe}
	}
	text := template(strings.TrimSpace(string(n.text)))
	_, optional := cutIfFound(text)
	element, _ := cutState(text)
	quoted := regexp.MustCompile(`(?i)^(?:the text |text |the page shows )?['"]([^'"]+)['"](?: is)? (?:visible|shown|found|present|exists)$`)
	switch names := text.names(); {
	case n.blank():
		c.add(n.wrong("this if has no condition").WithHint("a selector such as '#save' needs quotes"))
		return &condition{}
	case n.get("param") != nil:
		return c.comparison(n)
	case len(names) == 1 && strings.HasPrefix(string(text), openMark) && strings.HasSuffix(string(text), closeMark):
		return &condition{fixed: new(isSet(c.known(n).fill(c.args.values)))}
	case quoted.MatchString(string(text)):
		words := &node{place: n.place, shape: scalar, key: "text", text: template(quoted.FindStringSubmatch(string(text))[1])}
		return as("expect", node{place: n.place, shape: mapping, items: []*node{words}})
	case n.shape != scalar || isLocator(element):
		return as("expect", *n)
	case optional:
		return as("intent", *n)
	}
	return as("extract", node{place: n.place, shape: scalar, text: "whether this is true of the screen: " + text})
}

func (c *compiler) comparison(n *node) *condition {
	c.only(n, "a condition on a parameter", "param", "equals")
	name := strings.Trim(c.text(n.get("param")), "{}")
	value := c.known(&node{place: n.place, shape: scalar, text: placeholder(name)}).fill(c.args.values)
	if wanted := n.get("equals"); wanted != nil {
		return &condition{fixed: new(value == c.fill(wanted))}
	}
	return &condition{fixed: new(isSet(value))}
}

// isSet is false for an empty value, and for the words that mean no.
func isSet(value string) bool {
	on, known := command.Truth(value)
	return on || !known
}

// holds answers a condition.
func (r *run) holds(ctx context.Context, test *condition) (bool, error) {
	if test.fixed != nil {
		return *test.fixed, nil
	}
	probe := *test.probe
	if probe.ifFound {
		return r.command(ctx, &probe)
	}
	if err := r.settle(ctx, &probe); err != nil {
		return false, err
	}
	if probe.run.Command == "extract" {
		return r.ask(ctx, &probe)
	}
	err := r.send(ctx, &probe, probe.run).Err
	if fault.Is(err, fault.Expectation) {
		return false, nil
	}
	return err == nil, err
}

// ask has the model answer a condition in words.
func (r *run) ask(ctx context.Context, probe *step) (bool, error) {
	const schema = `{"type":"object","properties":{"answer":{"type":"boolean"}},"required":["answer"],"additionalProperties":false}`
	file, err := os.CreateTemp("", "agent-attach-*.json")
	if err != nil {
		return false, fault.New(fault.State, "cannot make a temporary file: %w", err)
	}
	_ = file.Close() // nothing was written
	defer func() { _ = os.Remove(file.Name()) }()
	if err := command.WriteFile(file.Name(), []byte(schema)); err != nil {
		return false, err
	}
	outcome := r.send(ctx, probe, with(probe.run, "schema", file.Name()))
	if outcome.Err != nil {
		return false, fault.From(outcome.Err).WithDetails(`a condition in words needs a model; these do not: if: button "OK", if: {text: Saved}, if: {param: name}`)
	}
	var reply struct {
		Answer *bool `json:"answer"`
	}
	if err := json.Unmarshal(extracted(outcome), &reply); err != nil || reply.Answer == nil { // null is how it says that it cannot tell
		return false, fault.New(fault.Model, "the model answered neither true nor false")
	}
	return *reply.Answer, nil
}
