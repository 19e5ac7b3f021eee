package page

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strconv"
	"time"

	json "github.com/goccy/go-json"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/refs"
	"agent-attach/render"
)

// Subject is the element that a command found.
type Subject struct {
	Ref  string `json:"ref,omitempty"`
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	// Locator finds the element again without a ref.
	Locator string `json:"locator"`
	line    string
}

func (s Subject) String() string {
	switch given := cmp.Or(s.Ref, s.Locator); {
	case s.line == "" || s.line == given:
		return given
	case s.Ref == "" && s.Role != "" && len(given) > len(s.Role) && given[:len(s.Role)+1] == s.Role+" ":
		return s.line
	default:
		return fmt.Sprintf("%s (%s)", given, s.line)
	}
}

func subjectOf(locator refs.Locator, id refs.Identity) Subject {
	s := Subject{Role: id.Role, Name: id.Name, Locator: locator.Source}
	if locator.By == refs.ByRef {
		s.Ref, s.Locator = locator.Source, render.Describe(id)
	}
	const longest = 80
	id.Name, id.In = render.Shorten(id.Name, longest), cmp.Or(id.In, locator.Line.In)
	s.line = render.Describe(id)
	return s
}

// element is a node that was found, held in our world.
type element struct {
	Subject
	frame  *capture.Frame
	object object
	key    refs.Key // zero until identify has been called, if a selector found it
	known  *known   // nil if no locator led to it
	was    *Point   // its middle in its document's own pixels, when a snapshot saw it some frames ago
	// unconfirmed says that its live markup differs from that of the reading that found it.
	unconfirmed bool

	answers    map[string]json.RawMessage // see askAhead
	answeredAt time.Time
}

// known is Known in witness.js.
type known struct {
	Markup  capture.Markup `json:"markup"`
	Up      int            `json:"up"`
	Binding bool           `json:"binding"`
	Label   string         `json:"label"`
	// Selector, if one found the element, takes the place of all the above.
	Selector string `json:"selector,omitempty"`
	// Derived says that this is all about the element from which related led to this one.
	Derived bool `json:"derived,omitempty"`
}

// ask calls a function of the library whose first argument is an element.
func (p *Page) ask(ctx context.Context, e *element, result any, name string, args ...any) error {
	if e.answered(name, result) {
		return nil
	}
	return p.call(ctx, e.frame, result, name, append([]any{e.object}, args...)...)
}

// questions are functions of the library that change nothing, each with its arguments after the element.
type questions map[string][]any

// askAhead gets in one round trip the answers that ask is about to need.
func (p *Page) askAhead(ctx context.Context, e *element, ahead questions, name string, args ...any) error {
	all := questions{name: args}
	maps.Copy(all, ahead)
	err := p.call(ctx, e.frame, &e.answers, "answer", e.object, all)
	e.answeredAt = time.Now()
	return err
}

// answered takes an answer from askAhead, unless it is older than a reply on its way can be.
func (e *element) answered(name string, result any) bool {
	const fresh = 5 * time.Millisecond
	answer := e.answers[name]
	delete(e.answers, name)
	return answer != nil && time.Since(e.answeredAt) < fresh && json.Unmarshal(answer, result) == nil
}

// related returns the element that a function of the library derives from e,
// such as the field of a label, or nil if there is none.
func (p *Page) related(ctx context.Context, e *element, name string, args ...any) (*element, error) {
	held, err := p.hold(ctx, e.frame, "derive", append([]any{e.object, name}, args...)...)
	if err != nil || held.ID == "" {
		return nil, err
	}
	derived := &element{Subject: e.Subject, frame: e.frame, object: object(held.ID)}
	if e.known != nil && !e.known.Derived {
		derived.known = new(*e.known)
		derived.known.Derived = true
	}
	return derived, nil
}

// identify fills in an element's key.
func (p *Page) identify(ctx context.Context, e *element) error {
	if e.key.Node != 0 {
		return nil
	}
	node, err := describeNode(ctx, e.frame, e.object)
	e.key = refs.Key{Doc: e.frame.Doc, Node: node.ID}
	return err
}

// itemsOf waits for a function of the library that returns a list of numbers and elements, or null.
func (p *Page) itemsOf(ctx context.Context, frame *capture.Frame, call pending) (numbers []int, held []*element, err error) {
	list, err := p.held(ctx, frame, call)
	if err != nil || list.ID == "" {
		return nil, nil, err
	}
	var reply struct {
		Items []struct {
			Name  string     `json:"name"`
			Value cdp.Object `json:"value"`
		} `json:"result"`
	}
	err = frame.Session.Call(ctx, "Runtime.getProperties", cdp.Params{"objectId": list.ID, "ownProperties": true}, &reply)
	for _, item := range reply.Items {
		if number, err := strconv.Atoi(string(item.Value.Value)); err == nil && item.Name != "length" {
			numbers = append(numbers, number)
		} else if item.Value.Subtype == "node" {
			held = append(held, &element{frame: frame, object: object(item.Value.ID)})
		}
	}
	return numbers, held, err
}

// describe names an element that no reading of the screen found, by a function of the library.
func (p *Page) describe(ctx context.Context, e *element, locator refs.Locator, name string) error {
	var id refs.Identity
	err := cmp.Or(p.ask(ctx, e, &id, name), p.LearnSecrets(ctx))
	id.Name = p.secrets.Scrub(id.Name)
	e.Subject = subjectOf(locator, id)
	e.Locator = cmp.Or(e.Locator, e.line)
	return err
}
