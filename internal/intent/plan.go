package intent

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"agent-attach/internal/command"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

// longestPlan is how many actions are taken before the model sees the screen again.
const longestPlan = 3

// planned is a step as a model writes it.
type planned struct {
	Action string `json:"action"`
	Ref    string `json:"ref"`
	Text   string `json:"text"`
}

func (p planned) String() string {
	text := p.Action + " " + render.Shorten(p.Ref, 60)
	if p.Text != "" {
		text = strings.TrimSpace(text) + " " + render.Quote(render.Shorten(p.Text, 80))
	}
	return strings.TrimSpace(text)
}

func readPlan(answer string) ([]planned, error) {
	var reply struct {
		planned
		Then []planned `json:"then"`
	}
	if err := decodeAnswer(answer, &reply); err != nil {
		return nil, fmt.Errorf("the answer is not the JSON that was asked for: %w", err)
	} else if reply.Action == "" {
		return nil, errors.New("the answer has no action")
	}
	return append([]planned{reply.planned}, reply.Then...), nil
}

// needless is the refusal of a step that would change nothing, which need not stop the steps after it.
type needless struct{ error }

// element finds the node of a ref that a model gave, which has to be on the screen.
func (s *screen) element(ref string) (*refs.Node, error) {
	word, _, _ := strings.Cut(strings.TrimSpace(ref), " ")
	number, _ := refs.Parse(word)
	switch n := s.byRef(number); {
	case word == "":
		return nil, errors.New("it needs a ref")
	case n == nil:
		return nil, fmt.Errorf("there is no %s on the screen", render.Quote(render.Shorten(word, 40)))
	case n.Blocked:
		return nil, fmt.Errorf("%s is behind a dialog", word)
	default:
		return n, nil
	}
}

// actionOf is the one gate between a model and the table. It builds each step
// itself, so no option, selector or script can come from the model.
func (l *loop) actionOf(p planned, s *screen) (action, error) {
	if _, err := l.vars.used(p.Text); err != nil {
		return action{}, err
	}
	if entry := appCommands(l.call.Table).Find(p.Action); entry != nil {
		return l.appAction(entry, p, s)
	}
	a := newAction(p.Action, nil)
	switch {
	case !among(p.Action, inputActions):
		return a, fmt.Errorf("%s is not an action", render.Quote(render.Shorten(p.Action, 40)))
	case p.Action == "press":
		return a.with("key", p.Text), l.checkKey(p.Text)
	case p.Action == "wait" && (p.Text == "" || isCount(p.Text)):
		return a.with("settled", "true"), nil
	case p.Action == "wait", p.Action == "type" && p.Ref == "":
		return a.with("text", p.Text), nil
	case p.Action == "scroll" && p.Ref == "":
		return a.with("direction", p.Text), nil
	}
	n, err := s.element(p.Ref)
	if err != nil {
		return a, err
	}
	return l.elementAction(p, n, s)
}

func (l *loop) elementAction(p planned, n *refs.Node, s *screen) (a action, err error) {
	a = newAction(p.Action, n)
	switch p.Action {
	case "rightclick":
		a.command = "click"
		a.with("button", "right")
	case "fill", "type":
		if !isField(n) && !n.Is("editor") {
			return a, fmt.Errorf("%s is a %s, not a field", locatorOf(n), n.Role)
		}
		echoes := slices.ContainsFunc([]string{n.Name, n.Role, locatorOf(n)}, func(own string) bool { return strings.EqualFold(own, p.Text) })
		if echoes && p.Text != "" && !strings.Contains(strings.ToLower(l.goal), strings.ToLower(p.Text)) {
			return a, errors.New("text must be what goes into the field, not its name, role or ref")
		}
		if a.command = "fill"; p.Action == "type" && n.Is("focused") {
			a = newAction("type", nil)
		} else if p.Action == "type" && typeInto(n, "").command == "type" {
			return a, fmt.Errorf("%s does not have the focus; click it first", locatorOf(n))
		}
		a.with("text", p.Text)
	case "check", "uncheck":
		if isField(n) || n.Role == "tab" {
			return a, fmt.Errorf("a %s cannot be %sed", n.Role, p.Action)
		} else if isCheckable(n) && n.Is("checked") == (p.Action == "check") && !n.Is("mixed") {
			return a, needless{fmt.Errorf("it is %sed already", p.Action)}
		}
	case "select":
		if !among(n.Role, "combobox listbox") {
			return pick(n), nil
		}
		a.with("value", p.Text)
	case "scroll":
		a = newAction("scroll", nil).with("direction", p.Text)
		a.nodes["in"] = n
	case "drag":
		a = newAction("drag", nil)
		a.nodes["from"] = n
		a.nodes["to"], err = s.element(p.Text)
	case "upload":
		a.with("paths", p.Text)
		err = l.checkPath(p.Text)
	}
	return a, err
}

// checkKey refuses keys that reload, navigate or close, unless the user named them.
func (l *loop) checkKey(key string) error {
	chord, err := page.ParseChord(key)
	if err != nil {
		return err
	}
	plain := strings.NewReplacer("meta", "mod", "control", "mod", "shift+", "").Replace(strings.ToLower(chord.String()))
	if among(plain, "f5 mod+f5 mod+r mod+q mod+[ mod+] alt+f4 alt+arrowleft alt+arrowright alt+home") && !strings.Contains(strings.ToLower(l.goal), strings.ToLower(key)) {
		return fmt.Errorf("%s could reload, leave or close the page", chord)
	}
	return nil
}

// checkPath accepts only a path that the user gave: a variable, or a whole word of the request.
func (l *loop) checkPath(path string) error {
	given := slices.ContainsFunc(tokenize(l.goal), func(t token) bool {
		return strings.TrimRight(t.text, ".,;") == path && (t.quoted || strings.ContainsAny(path, `./\`))
	})
	if !given && (path == "" || l.vars.placeholder.FindString(path) != path) {
		return errors.New("the request does not give that path")
	}
	return nil
}

// appAction reads the arguments of an app's own command. It takes no options.
func (l *loop) appAction(entry *command.Command, p planned, s *screen) (a action, err error) {
	a = newAction(entry.Name, nil)
	words := tokenize(strings.TrimSpace(p.Ref + " " + p.Text))
	if len(entry.Args) == 1 && !entry.Args[0].Repeated && len(words) > 1 {
		words = phrase{{text: words.text()}}
	}
	for i, word := range words {
		if len(entry.Args) == 0 || i >= len(entry.Args) && !entry.Args[len(entry.Args)-1].Repeated {
			return a, fmt.Errorf("too many arguments for: %s", entry.Usage())
		}
		switch arg := entry.Args[min(i, len(entry.Args)-1)]; {
		case arg.Type == command.Locator:
			a.nodes[arg.Name], err = s.element(word.text)
		case isPath(word.text) || anyAmong(refs.Words(arg.Name), "file path url"):
			err = l.checkPath(word.text)
			fallthrough
		default:
			a.with(arg.Name, append(a.values[arg.Name], word.text)...)
		}
		if err != nil {
			return a, err
		}
	}
	return a, nil
}

func isPath(text string) bool {
	return strings.Contains(text, "://") || strings.IndexAny(text, `/\~`) == 0 || strings.Contains(text, "../") ||
		len(text) > 2 && unicode.IsLetter(rune(text[0])) && text[1:3] == `:\`
}
