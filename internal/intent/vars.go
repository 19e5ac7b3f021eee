package intent

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// variable is a value that stays on this machine.
type variable struct {
	name, value string
	secret      bool
}

func (v variable) placeholder() string { return "{{" + v.name + "}}" }

// variables turn {{k}} into values on the way to the app, and values into {{k}}
// on the way to a model or a file.
type variables struct {
	list        []variable
	secrets     *refs.Secrets // also those of earlier steps
	placeholder *regexp.Regexp
	quoted      *regexp.Regexp
}

func readVariables(c *command.Call) (*variables, error) {
	v := &variables{
		secrets:     &c.Secrets,
		placeholder: regexp.MustCompile(`\{\{\s*([\pL_][\pL\pN_.-]*)\s*\}\}`),
		quoted:      regexp.MustCompile(`"(?:[^"\\]|\\.)*"`),
	}
	for _, pair := range c.Strings("var") {
		name, value, found := strings.Cut(pair, "=")
		if !found || v.placeholder.FindString("{{"+name+"}}") != "{{"+name+"}}" {
			return nil, fault.New(fault.Usage, "--var takes a name, an = and a value").WithHint("as in: --var path=/tmp/demo")
		}
		v.set(variable{name: strings.TrimSpace(name), value: value})
	}
	for _, name := range c.Strings("secret") {
		value, err := c.Secret(name)
		if err != nil {
			return nil, err
		}
		v.set(variable{name, value, true})
	}
	return v, nil
}

func (v *variables) set(added variable) {
	v.list = append(slices.DeleteFunc(v.list, func(old variable) bool { return old.name == added.name }), added)
}

// used lists the variables that a text names, and fails on one that was not given.
func (v *variables) used(text string) ([]variable, error) {
	var used []variable
	for _, match := range v.placeholder.FindAllStringSubmatch(text, -1) {
		at := slices.IndexFunc(v.list, func(known variable) bool { return known.name == match[1] })
		if at < 0 {
			return nil, fault.New(fault.Usage, "%s has no value", match[0]).WithHint("give --var %s=VALUE, or --secret %s", match[1], match[1])
		}
		used = append(used, v.list[at])
	}
	return used, nil
}

// fill puts the values in, once: a value that looks like {{k}} stays as it is.
func (v *variables) fill(text string) (filled string, secret bool) {
	filled = v.placeholder.ReplaceAllStringFunc(text, func(match string) string {
		used, err := v.used(match)
		if err != nil {
			return match
		}
		secret = secret || used[0].secret
		return used[0].value
	})
	return filled, secret
}

// conceal writes {{k}} for each variable's value, and masks other secrets.
func (v *variables) conceal(text string) string { return v.concealSome(text, v.list) }

func (v *variables) concealSome(text string, some []variable) string {
	type form struct{ text, placeholder string }
	var forms []form
	for _, known := range some {
		quoted := render.Quote(known.value)
		for _, text := range []string{known.value, quoted[1 : len(quoted)-1], strings.Join(strings.Fields(known.value), " "), url.QueryEscape(known.value)} {
			if strings.TrimSpace(text) != "" {
				forms = append(forms, form{text, known.placeholder()})
			}
		}
	}
	slices.SortStableFunc(forms, func(a, b form) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, f := range forms {
		text = v.outsidePlaceholders(text, func(part string) string { return replaceWhole(part, f.text, f.placeholder) })
	}
	return v.outsidePlaceholders(text, v.secrets.Scrub)
}

// concealLine is conceal for a snapshot line, whose ref and role are not the page's text.
func (v *variables) concealLine(line string) string { return v.concealQuoted(line, v.list) }

// hideSecrets is concealLine for the user, who may see the other variables.
func (v *variables) hideSecrets(line string) string { return v.concealQuoted(line, v.secretOnes()) }

func (v *variables) concealQuoted(line string, some []variable) string {
	if len(some) == 0 {
		return v.secrets.Scrub(line)
	}
	return v.quoted.ReplaceAllStringFunc(line, func(quoted string) string {
		return `"` + v.concealSome(quoted[1:len(quoted)-1], some) + `"`
	})
}

// secretOnes are the variables that may not be shown to the user either.
func (v *variables) secretOnes() []variable {
	return slices.DeleteFunc(slices.Clone(v.list), func(known variable) bool { return !known.secret })
}

func (v *variables) outsidePlaceholders(text string, change func(string) string) string {
	var out strings.Builder
	from := 0
	for _, span := range v.placeholder.FindAllStringIndex(text, -1) {
		out.WriteString(change(text[from:span[0]]) + text[span[0]:span[1]])
		from = span[1]
	}
	return out.String() + change(text[from:])
}

// replaceWhole spares a short value inside a longer word: "1" is not in "2016".
func replaceWhole(text, value, with string) string {
	const long = 6
	if len(value) >= long {
		return strings.ReplaceAll(text, value, with)
	}
	var out strings.Builder
	for {
		at := indexBetween(text, value, isWordRune)
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at] + with)
		text = text[at+len(value):]
	}
}
