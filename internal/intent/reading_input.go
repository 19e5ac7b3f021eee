package intent

import (
	"strings"
	"time"

	"agent-attach/internal/page"
	"agent-attach/refs"
)

func textReadings(p phrase) (all []reading) {
	enter := func(field, value phrase, act func(*refs.Node, string) action) {
		if text, sure := value.literal(); sure && len(field) > 0 {
			all = append(all, reading{
				object: field, text: text, accepts: isField, loose: len(value) > 1 && !value[len(value)-1].quoted,
				act: func(n *refs.Node) action { return act(n, text) },
			})
		}
	}
	fill := func(n *refs.Node, text string) action { return newAction("fill", n).with("text", text) }
	if rest, found := p.cut("fill in|fill out|fill|populate"); found {
		for _, halves := range rest.splits("with") {
			enter(halves[0], halves[1], fill)
		}
	}
	if rest, found := p.cut("set|change"); found {
		for _, halves := range rest.splits("to") {
			before := len(all)
			if enter(halves[0], halves[1], fill); len(all) > before {
				all[before].accepts = func(n *refs.Node) bool { return isField(n) && n.Role != "combobox" }
			}
		}
	}
	if rest, found := p.cut("type in|type|enter|write|put|input|fill in"); found {
		places := rest.splits("in into as for")
		for _, halves := range places {
			enter(halves[1], halves[0], typeInto)
		}
		// With a place named, the words are never all taken for text.
		if text, sure := rest.literal(); sure && len(places) == 0 && p[0].word() == "type" {
			all = append(all, reading{
				act: func(*refs.Node) action { return newAction("type", nil).with("text", text) }, loose: len(rest) > 1,
			})
		}
	}
	if rest, found := p.cut("clear|empty"); found && len(rest) > 0 {
		all = append(all, reading{object: rest, accepts: isField, act: func(n *refs.Node) action { return fill(n, "") }})
	}
	if len(p) > 0 && among(p[0].word(), "search filter") {
		for _, halves := range p.splits("for by") {
			enter(halves[0], halves[1], func(n *refs.Node, text string) action {
				if p[0].word() == "search" {
					return fill(n, text).with("submit", "true")
				}
				return fill(n, text)
			})
		}
	}
	return all
}

// typeInto fills a plain field. In an editor or a text of several lines it types, which destroys nothing.
func typeInto(n *refs.Node, text string) action {
	if n.Is("editor") || strings.Contains(n.Value, "\n") {
		return newAction("type", n).with("text", text)
	}
	return newAction("fill", n).with("text", text)
}

func keyReadings(p phrase) []reading {
	rest, found := p.cut("press|hit|push")
	if !found {
		return nil
	}
	rest, _ = rest.cut("the")
	rest, _ = rest.cutEnd("please")
	rest, _ = rest.cutEnd("key|keys")
	words := strings.Fields(strings.ReplaceAll(rest.text(), " + ", "+"))
	if len(words) == 0 {
		return nil
	}
	if last := &words[len(words)-1]; len(*last) > 2 {
		*last = strings.TrimSuffix(*last, ".")
	}
	if len(words) == 2 && strings.EqualFold(words[1], "arrow") {
		words = words[:1]
	}
	for _, key := range []string{strings.Join(words, ""), strings.Join(words, "+"), strings.ReplaceAll(words[0], "-", "+") + strings.Join(words[1:], " ")} {
		if _, err := page.ParseChord(key); err == nil {
			return []reading{{act: func(*refs.Node) action { return newAction("press", nil).with("key", key) }}}
		}
	}
	return nil
}

func scrollReadings(p phrase) []reading {
	if rest, found := p.cut("wait for|wait"); found {
		return waitReadings(rest)
	}
	rest, found := p.cut("scroll")
	if !found {
		return nil
	}
	values := map[string]string{}
	var within phrase
	for _, t := range rest {
		switch word := t.word(); {
		case among(word, "top bottom end start beginning"):
			values["direction"] = strings.NewReplacer("end", "bottom", "start", "top", "beginning", "top").Replace(word)
		case among(word, "up down left right") && values["direction"] == "":
			values["direction"] = word
		case isCount(strings.TrimSuffix(word, "px")):
			values["px"] = strings.TrimSuffix(word, "px")
		case !among(word, "to the of in by a bit little all way very px pixels page please"):
			within = append(within, t)
		}
	}
	if target, found := rest.cut("down to|up to|to"); found && len(within) > 0 && !among(values["direction"], "top bottom") {
		named := func(n *refs.Node) bool { return says(n) != "" }
		return []reading{{object: target, accepts: named, favours: operable, act: doing("scrollintoview")}}
	}
	if values["direction"] == "" {
		return nil
	}
	holds := func(n *refs.Node) bool { return len(n.Children) > 0 && !isRow(n) || n.Is("editor") }
	return []reading{{object: within, accepts: holds, act: func(n *refs.Node) action {
		a := newAction("scroll", nil)
		for name, value := range values {
			a.with(name, value)
		}
		if n != nil {
			a.nodes["in"] = n
		}
		return a
	}}}
}

func waitReadings(rest phrase) []reading {
	a := newAction("wait", nil)
	units := strings.NewReplacer("milliseconds", "ms", "seconds", "s", "second", "s", " ", "")
	if length, err := time.ParseDuration(units.Replace(rest.text())); err == nil {
		a.with("what", length.String())
	} else if len(rest) == 1 && rest[0].quoted {
		a.with("text", rest[0].text)
	} else {
		return nil
	}
	return []reading{{act: func(*refs.Node) action { return a }}}
}
