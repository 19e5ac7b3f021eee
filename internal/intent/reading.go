package intent

import (
	"slices"

	"agent-attach/refs"
)

// purpose is what a clause wants from its action, and so what is checked afterwards.
type purpose int

const (
	toInput    purpose = iota // the input itself, which the command confirms
	toOpen                    // something comes into view
	toExpand                  // the control is expanded
	toCollapse                // the control is collapsed
	toClose                   // something goes away
	toDo                      // what the control's name says, as in "save the settings"
)

// reading is one way to understand a clause. The screen decides between them:
// "check for updates" is a button in one app, and "updates" a checkbox in another.
type reading struct {
	// object names the element, and is empty if the action needs none.
	object phrase
	// text is what the action enters, if it does.
	text string
	// verbs may stand in the element's name as well.
	verbs string
	// accepts says which elements the action suits, and favours which of them are likelier.
	accepts, favours func(*refs.Node) bool
	act              func(*refs.Node) action
	purpose          purpose
	// surface is "dialog", "menu" or "panel", if the clause ends by naming one.
	surface string
	// whole says that only an element whose whole name is given will do.
	whole bool
	// loose says that a model, if there is one, should have the last word.
	loose bool
}

const (
	clickVerbs = "click on|click|tap on|tap|press on|press|hit|push|activate"
	openVerbs  = "open up|open|show me|show|display|view|reveal|bring up|pull up|launch"
	goVerbs    = "switch over to|switch back to|switch to|go back to|go to|change to|jump to|navigate to|move to|go"
	closeVerbs = "close|dismiss|hide"
)

func doing(name string) func(*refs.Node) action {
	return func(n *refs.Node) action { return newAction(name, n) }
}

// readings lists the ways to understand a clause.
func (c clause) readings() []reading {
	p := c.phrase
	if len(p) == 0 {
		return nil
	}
	all := slices.Concat(pointerReadings(p), openReadings(p), choiceReadings(p), textReadings(p), keyReadings(p), scrollReadings(p))
	// The words may be a control's own, as in "load more" or "show line numbers".
	byName := reading{object: p, accepts: clickable, act: doing("click"), purpose: toDo, whole: true}
	if _, closes := p.cut(closeVerbs); closes {
		byName.purpose = toClose
	}
	if _, opens := p.cut(openVerbs + "|" + goVerbs); opens {
		byName.purpose = toOpen
		byName.object, byName.surface = splitSurface(p)
	}
	return append(all, byName, reading{object: p, accepts: isCheckable, act: doing("check"), whole: true})
}

// splitSurface takes a trailing "dialog", "menu" or "panel" for the expected
// result, unless it says where the element is, as in "Save in the dialog".
func splitSurface(p phrase) (object phrase, surface string) {
	p, _ = p.cutEnd("please|for me")
	if len(p) < 2 || len(p.splits("in inside within from on")) > 0 {
		return p, ""
	}
	switch last := p[len(p)-1].word(); {
	case among(last, "dialog dialogue dlg modal"):
		return p, "dialog"
	case last == "menu", last == "panel":
		return p, last
	}
	return p, ""
}

func pointerReadings(p phrase) []reading {
	rightClick := func(n *refs.Node) action { return newAction("click", n).with("button", "right") }
	for _, way := range []struct {
		verbs string
		act   func(*refs.Node) action
	}{
		{clickVerbs, doing("click")},
		{"double-click on|double-click|double click on|double click|doubleclick|dblclick", doing("dblclick")},
		{"right-click on|right-click|right click on|right click", rightClick},
		{"hover over|hover on|hover|mouse over", doing("hover")},
		{"focus on|focus", doing("focus")},
	} {
		if rest, found := p.cut(way.verbs); found && len(rest) > 0 {
			r := reading{accepts: operable, act: way.act}
			r.object, r.surface = splitSurface(rest)
			return []reading{r}
		}
	}
	if rest, found := p.cut("toggle|flip"); found && len(rest) > 0 {
		toggles := func(n *refs.Node) bool {
			return isCheckable(n) || n.Is("pressed") || n.Is("expanded") || n.Is("collapsed")
		}
		return []reading{{object: rest, accepts: toggles, act: doing("click")}}
	}
	return nil
}

func openReadings(p phrase) []reading {
	isTab := func(n *refs.Node) bool { return n.Role == "tab" }
	r := reading{verbs: "open show view go to toggle", accepts: clickable, act: doing("click"), purpose: toOpen}
	rest, found := p.cut(goVerbs)
	if found {
		r.favours = isTab
		r.accepts = func(n *refs.Node) bool { return clickable(n) || n.Role == "radio" }
	} else if rest, found = p.cut(openVerbs); found {
		r.accepts = func(n *refs.Node) bool { return clickable(n) || n.Role == "combobox" }
	} else if rest, found = p.cut("expand|unfold|collapse|fold"); found {
		r.accepts = func(n *refs.Node) bool { return n.Is("expanded") || n.Is("collapsed") }
		if r.purpose = toExpand; among(p[0].word(), "collapse fold") {
			r.purpose = toCollapse
		}
	}
	if !found || len(rest) == 0 {
		return nil
	}
	r.object, r.surface = splitSurface(rest)
	return []reading{r}
}

func choiceReadings(p phrase) (all []reading) {
	setting := func(object phrase, name string) {
		if len(object) > 0 {
			all = append(all, reading{object: object, verbs: "enable show use allow", accepts: isCheckable, act: doing(name)})
		}
	}
	for _, way := range [][3]string{
		{"check", "check|tick|enable|turn on|switch on|toggle on|activate", "to on|to true|on"},
		{"uncheck", "uncheck|untick|disable|turn off|switch off|toggle off|deactivate|deselect|unselect", "to off|to false|off"},
	} {
		if rest, found := p.cut(way[1]); found {
			setting(rest, way[0])
		} else if rest, found := p.cut("turn|switch|toggle|set"); found {
			if rest, found = rest.cutEnd(way[2]); found {
				setting(rest, way[0])
			}
		}
	}
	choose := func(list, value phrase) {
		if text, sure := value.literal(); sure {
			all = append(all, reading{
				object: list, accepts: func(n *refs.Node) bool { return among(n.Role, "combobox listbox") },
				act: func(n *refs.Node) action { return newAction("select", n).with("value", text) },
			})
		}
		both := slices.Concat(value, phrase{{text: "in", gap: " "}}, list)
		all = append(all, reading{object: both, accepts: func(n *refs.Node) bool { return n.Role == "radio" }, act: doing("check")})
	}
	if rest, found := p.cut("select|choose|pick"); found && len(rest) > 0 {
		setting(rest, "check")
		all = append(all, reading{object: rest, accepts: clickable, act: pick})
		for _, halves := range rest.splits("in from as for") {
			value, _ := halves[0].cut("the")
			value, _ = value.cutEnd("option")
			choose(halves[1], value)
		}
	}
	if rest, found := p.cut("set|change|switch"); found {
		for _, halves := range rest.splits("to") {
			choose(halves[0], halves[1])
		}
	}
	return all
}

// pick chooses an option through its list, which also works while the list is closed.
func pick(n *refs.Node) action {
	if list := around(n, func(above *refs.Node) bool { return above.Role == "combobox" }); list != nil && n.Role == "option" {
		return newAction("select", list).with("value", n.Name)
	}
	return newAction("click", n)
}
