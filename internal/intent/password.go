package intent

import (
	"slices"
	"strings"
	"unicode"
)

// keepSecret makes a secret variable of a password that the request spelled out, and returns what stands for it.
func (t *task) keepSecret(password string) string {
	hidden := variable{name: "password", value: password, secret: true}
	for slices.ContainsFunc(t.vars.list, func(v variable) bool { return v.name == hidden.name && v.value != password }) {
		hidden.name += "_"
	}
	t.vars.set(hidden)
	t.call.Secrets.Add(password)
	return hidden.placeholder()
}

// hidePasswords takes what the request calls a password out of it, before a model reads it.
func (t *task) hidePasswords() {
	for _, c := range t.clauses {
		for _, password := range c.passwords() {
			if password != "" && !t.vars.placeholder.MatchString(password) {
				t.keepSecret(password)
			}
		}
	}
	t.goal = t.vars.concealSome(t.goal, t.vars.secretOnes())
	t.clauses = parseRequest(t.goal)
}

// passwords finds X in "with password X", "my password is X" and "type X into the password field".
func (p phrase) passwords() (found []string) {
	const names = "password passphrase passcode passwd pwd pin"
	for _, r := range textReadings(p) {
		if r.object.has(names) && !r.loose {
			return append(found, r.text)
		}
	}
	for i, t := range p {
		rest, _ := p[i+1:].cut("is|should be|to|with|of")
		if !among(t.word(), names) || len(rest) == 0 {
			continue
		}
		next := rest[0]
		if !next.quoted {
			next.text = strings.TrimRight(next.text, ",;")
		}
		// A plain word is more of the request, as in "password reset" or "if the password is wrong".
		isOdd := strings.ContainsFunc(strings.TrimRight(next.text, ".!?"), func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
		if next.quoted || isOdd || strings.HasSuffix(t.text, ":") {
			found = append(found, next.text)
		}
	}
	return found
}
