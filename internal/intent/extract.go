package intent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

const extractPrompt = `You read data off the screen of a desktop app. Answer with JSON only: {"data": ...}
Copy values exactly as the screen has them, and never make one up. Use an array when several items are asked for, and give every item.
Use null for what the screen does not have.
` + dataRule

func runExtract(ctx context.Context, c *command.Call) (command.Result, error) {
	t, err := newTask(c, "what")
	if err != nil {
		return nil, err
	}
	wanted, err := readSchema(c.String("schema"))
	if err != nil {
		return nil, err
	} else if t.model == nil {
		return nil, needsModel("extract")
	}
	s, err := look(ctx, c, place{}, c.OptionalLocator("scope"))
	if err != nil {
		return nil, err
	}
	c.Outcome.Target = s.name()
	data, partial, err := t.extract(ctx, s, wanted)
	if used := t.model.used(); used != nil {
		c.Note(used.String())
	}
	if t.debug.end(c, t.vars.conceal(string(data))); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = json.Indent(&text, data, "", "  ")
	return command.Value{Value: data, Partial: partial, Text: text.String()}, err
}

// conclude ends a task with the data that --schema asks for.
func (t *task) conclude(ctx context.Context, wanted *schema) error {
	s, err := t.lookFor(ctx, clause{})
	if err == nil {
		t.result.Value, _, err = t.extract(ctx, s, wanted)
	}
	return err
}

// extract reads a whole screen, part by part. partial says what the app did not show.
func (t *task) extract(ctx context.Context, s *screen, wanted *schema) (data json.RawMessage, partial string, err error) {
	t.keepScreen(ctx, s)
	tree := render.Tree(s.Root, render.View{Scope: s.Scope})
	if partial = t.unread(tree); partial != "" {
		t.call.Note("the data may be incomplete: " + partial)
	}
	parts := t.parts(tree.Rows)
	task := "Wanted: " + t.vars.conceal(t.goal)
	if wanted != nil {
		task += "\nThe data must satisfy this JSON Schema: " + string(wanted.source)
	}
	if len(parts) == 1 {
		data, err = t.askForData(ctx, asData(parts[0])+task, wanted.envelope(), t.checked(wanted))
	} else {
		data, err = t.extractParts(ctx, parts, task, wanted)
	}
	if err == nil {
		data, err = t.reveal(data)
	}
	if err != nil {
		return nil, "", err
	} else if string(data) == "null" {
		return nil, "", notMet("the screen does not have %s", render.Quote(t.goal)).WithHint("see what is there: agent-attach observe")
	} else if err := wanted.validate(data); err != nil {
		return nil, "", fault.New(fault.Model, "the data does not satisfy the schema: %w", err).WithHint("narrow the screen with --scope, or loosen the schema")
	}
	t.noteUnseen(data, tree)
	return data, partial, nil
}

func (t *task) checked(wanted *schema) func(json.RawMessage) error {
	return func(data json.RawMessage) error {
		data, err := t.reveal(data)
		if err != nil || string(data) == "null" {
			return err
		}
		return wanted.validate(data)
	}
}

// unread says what a screen has that its lines do not.
func (t *task) unread(tree render.Snapshot) string {
	var missing []string
	for _, row := range tree.Rows {
		if isPartial(row.Node) || row.Node.Is("unreadable") {
			missing = append(missing, "only part is drawn of "+t.brief(row.Text))
		}
	}
	if tree.LeftOut != "" {
		missing = append(missing, strings.Trim(tree.LeftOut, "()"))
	}
	return strings.Join(missing, "; ")
}

// askForData asks until an answer passes a check, and tells the model what was wrong with the last.
func (t *task) askForData(ctx context.Context, prompt string, envelope json.RawMessage, check func(json.RawMessage) error) (json.RawMessage, error) {
	var problem error
	for range mostSetbacks {
		q := question{system: extractPrompt, user: prompt, schema: envelope}
		if problem != nil {
			q.user += "\nYour last answer was refused: " + t.vars.conceal(render.Shorten(problem.Error(), 300))
		}
		answer, err := t.ask(ctx, q)
		if err != nil {
			return nil, err
		}
		var reply struct {
			Data json.RawMessage `json:"data"`
		}
		if problem = decodeAnswer(answer, &reply); problem == nil && reply.Data == nil {
			problem = errors.New(`it has no "data"`)
		} else if problem == nil {
			problem = check(reply.Data)
		}
		if problem == nil {
			return reply.Data, nil
		}
	}
	return nil, fault.New(fault.Model, "the model gave no usable data in %d tries: %w", mostSetbacks, problem).WithHint("try another --model, or a simpler schema")
}

// decodeValue keeps numbers as they are written. The data is known to be JSON.
func decodeValue(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

func encodeValue(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

// reveal puts back the variables that the model saw as {{k}}, but not the secrets, and makes the data one line.
func (t *task) reveal(data json.RawMessage) (json.RawMessage, error) {
	return encodeValue(json.RawMessage(t.vars.placeholder.ReplaceAllFunc(data, func(placeholder []byte) []byte {
		value, secret := t.vars.fill(string(placeholder))
		if secret {
			value = refs.Mask
		}
		quoted, _ := encodeValue(value)
		return quoted[1 : len(quoted)-1]
	})))
}

// noteUnseen warns of text in the data that is nowhere on the screen.
func (t *task) noteUnseen(data json.RawMessage, tree render.Snapshot) {
	var shown strings.Builder
	for _, row := range tree.Rows {
		shown.WriteString(strings.ToLower(says(row.Node)+" "+row.Node.Value) + " ")
	}
	var unseen []string
	var walk func(any)
	walk = func(value any) {
		switch value := value.(type) {
		case string:
			if value != refs.Mask && !strings.Contains(shown.String(), strings.ToLower(value)) {
				unseen = append(unseen, value)
			}
		case []any:
			for _, item := range value {
				walk(item)
			}
		case map[string]any:
			walk(slices.Collect(maps.Values(value)))
		}
	}
	if walk(decodeValue(data)); len(unseen) > 0 {
		t.call.Note(fmt.Sprintf("not on the screen word for word: %s, such as %s", render.Count(len(unseen), "value"), render.Quote(render.Shorten(slices.Min(unseen), 60))))
	}
}
