package flow

import (
	"bytes"
	"slices"

	json "github.com/goccy/go-json"

	"agent-attach/internal/command"
)

// Extracted is what one extract step returned, over all its rounds.
type Extracted struct {
	Line  int             `json:"line"`
	Value json.RawMessage `json:"value"`

	step   *step
	rounds []json.RawMessage
}

// extracted is the JSON in the outcome of extract.
func extracted(outcome *command.Outcome) json.RawMessage {
	value, _ := outcome.Result.(command.Value)
	encoded, _ := encode(value.Value) // it came from JSON
	return encoded
}

func (r *Report) addExtracted(s *step, value json.RawMessage, repeated bool) {
	at := slices.IndexFunc(r.Extracted, func(e Extracted) bool { return e.step == s })
	if at < 0 {
		at, r.Extracted = len(r.Extracted), append(r.Extracted, Extracted{Line: s.line, step: s})
	}
	e := &r.Extracted[at]
	if e.rounds, e.Value = append(e.rounds, value), value; repeated {
		e.Value = addUp(e.rounds)
	}
}

// addUp joins the values of rounds: lists into one list, objects of lists field
// by field, and anything else into a list of the rounds.
func addUp(rounds []json.RawMessage) json.RawMessage {
	rounds = slices.DeleteFunc(slices.Clone(rounds), func(value json.RawMessage) bool { return string(value) == "null" })
	var sum any = rounds
	if lists, ok := decodeAll[[]json.RawMessage](rounds); ok {
		sum = joinLists(lists)
	} else if objects, ok := decodeAll[map[string][]json.RawMessage](rounds); ok {
		fields := map[string][][]json.RawMessage{}
		for _, object := range objects {
			for name, items := range object {
				fields[name] = append(fields[name], items)
			}
		}
		joined := map[string][]json.RawMessage{}
		for name, lists := range fields {
			joined[name] = joinLists(lists)
		}
		sum = joined
	}
	encoded, _ := encode(sum) // it came from JSON
	return encoded
}

func decodeAll[T any](values []json.RawMessage) ([]T, bool) {
	decoded := make([]T, len(values))
	for i, value := range values {
		if json.Unmarshal(value, &decoded[i]) != nil {
			return nil, false
		}
	}
	return decoded, true
}

// joinLists counts the items of a list that grows, as with "Load more", only once.
func joinLists(lists [][]json.RawMessage) []json.RawMessage {
	all := []json.RawMessage{}
	var last []json.RawMessage
	grows := false // so a round that brought nothing new is not a page that looks like the last
	for _, items := range lists {
		known := 0
		if (len(items) > len(last) || grows && len(items) == len(last)) &&
			slices.EqualFunc(last, items[:len(last)], func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
			known = len(last)
		}
		grows = known > 0
		all, last = append(all, items[known:]...), items
	}
	return all
}
