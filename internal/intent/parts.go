package intent

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// partSize is how much of a screen one question has, in bytes. With its answer it fits a context of 4,096 tokens.
const partSize = 5000

// parts cuts a screen between rows of its lists, never inside one. A later part begins with its table's header.
func (t *task) parts(rows []render.Row) []string {
	var parts []string
	var part, header strings.Builder
	var headerRow *refs.Node
	for _, row := range rows {
		n, line := row.Node, strings.Repeat(" ", row.Depth)+withoutRef(t.vars.concealLine(row.Text))+"\n"
		if full := part.Len() + len(line); part.Len() > 0 && (full > partSize && around(n, isRow) == nil || full > 2*partSize) {
			parts = append(parts, part.String())
			if part.Reset(); headerRow != nil && isRow(n) && around(n, isTable) == around(headerRow, isTable) {
				part.WriteString(header.String())
			}
		}
		if n.Role == "row" && slices.ContainsFunc(n.Children, func(cell *refs.Node) bool { return cell.Role == "columnheader" }) {
			headerRow = n
			header.Reset()
		}
		if n == headerRow || headerRow != nil && isInside(n, headerRow) {
			header.WriteString(line)
		}
		part.WriteString(line)
	}
	return append(parts, part.String())
}

// extractParts reads each part by itself and joins the answers. Only the whole has to satisfy the schema.
func (t *task) extractParts(ctx context.Context, parts []string, task string, wanted *schema) (json.RawMessage, error) {
	var answers []any
	sample := ""
	if !t.call.Given("timeout") {
		t.model.limit *= time.Duration(len(parts))
	}
	for i, part := range parts {
		t.report("part", fmt.Sprintf("%d of %d", i+1, len(parts)))
		prompt := fmt.Sprintf("%s%s\nThis is part %d of %d of the screen. Give only what this part has.%s", asData(part), task, i+1, len(parts), sample)
		data, err := t.askForData(ctx, prompt, (*schema)(nil).envelope(), func(json.RawMessage) error { return nil })
		if err != nil {
			return nil, err
		}
		value := decodeValue(data)
		if answers = append(answers, value); wanted == nil && sample == "" && value != nil && len(data) > 2 {
			sample = "\nUse the same shape and keys as an earlier part did: " + render.Shorten(string(data), 200)
		}
	}
	whole, err := t.join(ctx, task, "data", answers)
	if err != nil {
		return nil, err
	}
	return encodeValue(whole)
}

// join makes one value of those of several parts. Where they disagree, as totals do, the model decides.
func (t *task) join(ctx context.Context, task, path string, values []any) (any, error) {
	var items []any
	var scalars []string
	fields := map[string][]any{}
	arrays := 0
	for _, value := range values {
		switch value := value.(type) {
		case nil:
		case []any:
			items, arrays = append(items, value...), arrays+1
		case map[string]any:
			for key, inner := range value {
				fields[key] = append(fields[key], inner)
			}
		default:
			encoded, _ := encodeValue(value)
			scalars = append(scalars, string(encoded))
		}
	}
	switch {
	case score(len(items) > 0)+score(len(fields) > 0)+score(len(scalars) > 0) > 1:
		return nil, fault.New(fault.Model, "the model gave %s in a different shape for different parts of the screen", render.Quote(path)).WithHint("fix the shape with --schema")
	case len(fields) > 0:
		object := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			var err error
			if object[key], err = t.join(ctx, task, path+"."+key, fields[key]); err != nil {
				return nil, err
			}
		}
		return object, nil
	case len(scalars) == 0 && arrays > 0:
		return append([]any{}, items...), nil
	case len(scalars) == 0:
		return nil, nil // JSON's null
	}
	// Equal numbers may still be counts that add up.
	if _, isNumber := decodeValue([]byte(scalars[0])).(json.Number); len(scalars) == 1 || !isNumber && len(slices.Compact(slices.Clone(scalars))) == 1 {
		return decodeValue([]byte(scalars[0])), nil
	}
	prompt := asData(render.Quote(path)+" in each part: "+strings.Join(scalars, ", ")+"\n") + task + "\nThe screen was read in parts. Give just this one value for the whole screen."
	data, err := t.askForData(ctx, prompt, (*schema)(nil).envelope(), func(json.RawMessage) error { return nil })
	return decodeValue(data), err
}
