package flow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/render"
)

type kind int

const (
	running kind = iota // a command, which for plain words is intent
	aiming
	branching
	repeating
)

// step is an instruction that has been checked, with its parameters filled in.
type step struct {
	place
	kind kind
	text string // as it was typed, for reports

	run command.Step
	// typed is run before its parameters were filled in.
	typed drafted
	// secrets stand in for the environment variables that run names, which keeps them off its values.
	secrets map[string]string
	aim     *aim
	timeout string // its own or the workflow's, or ""
	// overridable says that --target goes before it.
	overridable bool
	ifFound     bool
	// beforeDecision says that the next step decides.
	beforeDecision bool

	test            *condition
	body, otherwise []*step
}

// aim is a choice of target, by one of its two fields.
type aim struct {
	place
	target, url string
}

// compiler turns the nodes of a workflow into steps.
type compiler struct {
	problems
	*workflow
	table   command.Table
	args    arguments
	timeout string // the workflow's, or ""
	// idle says that the steps will not run, so that parameters may lack their values.
	idle bool
	// checked has the files that have been looked at, since workflows may run one another.
	checked map[string]bool
}

func (c *compiler) steps(n *node) []*step {
	if n.blank() {
		return nil
	}
	items := n.items
	if n.shape != list {
		items = []*node{n}
	} else if len(items) == 0 && n.key == "instructions" {
		c.add(n.wrong("there are no instructions"))
	}
	var steps []*step
	for i := 0; i < len(items); i++ {
		item := items[i]
		// People also write else as the next item.
		if i+1 < len(items) && item.get("if") != nil && item.get("else") == nil && len(items[i+1].items) == 1 && items[i+1].get("else") != nil {
			item = &node{place: item.place, shape: mapping, items: slices.Concat(item.items, items[i+1].items)}
			i++
		}
		if s := c.step(item); s != nil {
			s.place, s.text, s.timeout = item.place, cmp.Or(s.text, summary(item)), cmp.Or(s.timeout, c.timeout)
			if len(steps) > 0 {
				steps[len(steps)-1].beforeDecision = s.decides()
			}
			steps = append(steps, s)
		}
	}
	return steps
}

func (c *compiler) step(n *node) *step {
	switch {
	case n.shape == scalar && strings.TrimSpace(string(n.text)) != "":
		return c.words(n)
	case n.shape != mapping || len(n.items) == 0:
		c.add(n.wrong("a step is plain words or a command, and this is neither").WithHint(`as in: - click 'Open', or: - click: button "Open"`))
		return nil
	case n.get("if") != nil:
		return c.branch(n)
	case n.get("repeatedly") != nil:
		return c.repeat(n)
	case n.get("else") != nil || n.get("then") != nil:
		c.add(n.wrong("there is no if for this"))
		return nil
	case len(n.items) == 1 && (n.get("target") != nil || n.get("url") != nil):
		return &step{kind: aiming, aim: cmp.Or(c.aim(n), &aim{})}
	}
	return c.exact(n)
}

// summary writes a node on one line.
func summary(n *node) string {
	const longest = 120
	parts := make([]string, len(n.items))
	for i, item := range n.items {
		if parts[i] = summary(item); item.shape == list {
			parts[i] = "[" + parts[i] + "]"
		} else if item.shape == mapping {
			parts[i] = "{" + parts[i] + "}"
		}
		if n.shape == mapping {
			parts[i] = strings.TrimSuffix(item.spelling+": "+parts[i], ": ")
		}
	}
	return render.Shorten(render.Flatten(n.text.String()+strings.Join(parts, ", ")), longest)
}

// known checks the placeholders of a scalar, and returns its text.
func (c *compiler) known(n *node) template {
	text := c.template(n)
	for _, name := range text.names() {
		if _, declared := c.args.values[name]; !declared {
			c.add(n.wrong("{{%s}} is not a parameter of this workflow", name).WithHint("declare it under params; %s", spellings(c.workflow.params)))
		}
	}
	return text
}

// public is known for the places where a secret would be printed.
func (c *compiler) public(n *node) template {
	text := c.known(n)
	if c.args.anySecret(text) {
		c.add(n.wrong("a secret parameter cannot stand here, where it would be printed").WithHint("it can be the text of fill, type, expect or a prompt, or part of plain words"))
		return ""
	}
	return text
}

func (c *compiler) fill(n *node) string { return c.public(n).fill(c.args.values) }

// aim reads the target or url of a mapping. It is nil if that chooses nothing.
func (c *compiler) aim(n *node) *aim {
	target, url := c.fill(n.get("target")), c.fill(n.get("url"))
	switch {
	case target != "" && url != "":
		c.add(n.get("url").wrong("target and url both choose the target; give one"))
	case target != "":
		return &aim{place: n.get("target").place, target: target}
	case url != "":
		return &aim{place: n.get("url").place, url: url}
	}
	return nil
}

func (c *compiler) check(n *node, run command.Step) {
	if c.idle && n.hasPlaceholder() {
		return
	}
	if err := c.table.Check(run); err != nil {
		c.add(n.blame(err))
	}
}

func (n *node) hasPlaceholder() bool {
	return len(n.text.names()) > 0 || slices.ContainsFunc(n.items, (*node).hasPlaceholder)
}

// cutIfFound takes "if found" off the end of a text.
func cutIfFound(text template) (template, bool) {
	at := regexp.MustCompile(`(?i),?\s+\(?if (?:it is |it's )?(?:found|present|visible|there)\)?[.\s]*$`).FindStringIndex(string(text))
	if at == nil {
		return text, false
	}
	return text[:at[0]], true
}

// words makes a step for intent, unless the words are the name of a command.
func (c *compiler) words(n *node) *step {
	name, rest, _ := strings.Cut(strings.TrimSpace(string(n.text)), " ")
	// A name with a dash is not prose, so it can have an argument after it.
	if c.table.Find(normal(string(n.text))) != nil {
		name, rest = string(n.text), ""
	} else if !strings.Contains(name, "-") || c.table.Find(normal(name)) == nil {
		name, rest = "intent", string(n.text)
	}
	value := &node{place: n.place, key: normal(name), spelling: name}
	if rest != "" {
		value.shape, value.text = scalar, template(strings.TrimSpace(rest))
	}
	return c.exact(&node{place: n.place, shape: mapping, items: []*node{value}})
}

func (c *compiler) branch(n *node) *step {
	c.only(n, "an if", "if", "then", "else")
	if n.get("then").blank() && n.get("else").blank() {
		c.add(n.wrong("this if has no steps").WithHint(`put them below "then:", in line with "if:"`))
	}
	s := &step{kind: branching, text: "if: " + summary(n.get("if")), test: c.condition(n.get("if"))}
	idle := c.idle
	c.idle = idle || s.test.fixed != nil && !*s.test.fixed
	s.body = c.steps(n.get("then"))
	c.idle = idle || s.test.fixed != nil && *s.test.fixed
	s.otherwise = c.steps(n.get("else"))
	c.idle = idle
	return s
}

func (c *compiler) repeat(n *node) *step {
	c.only(n, "repeatedly", "repeatedly")
	before := len(c.problems)
	s := &step{kind: repeating, text: "repeatedly", body: c.steps(n.get("repeatedly"))}
	if len(c.problems) == before && !canEnd(s.body) {
		c.add(n.wrong(`nothing can end this repeatedly: it needs a step with "if found"`).WithHint("as in: - click 'Load more' if found"))
	}
	return s
}

func canEnd(steps []*step) bool {
	return slices.ContainsFunc(steps, func(s *step) bool {
		return s.ifFound || s.kind == branching && (canEnd(s.body) || canEnd(s.otherwise))
	})
}

// failure puts the step's place and text in front of its error.
func (s *step) failure(err error) *fault.Error {
	cause := fault.From(err)
	failure := s.wrong("%s", cause.Message)
	failure.Kind, failure.Details, failure.Hint = cause.Kind, slices.Clone(cause.Details), cause.Hint
	if cause.Kind == fault.Different { // whose error is not printed, since the difference is
		failure.Kind = fault.Expectation
	}
	if s.text != "" {
		failure.Details = append(failure.Details, "step: "+s.text)
	}
	return failure
}
