package render

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"agent-attach/refs"
)

// Redactor masks credentials in what an app logs and requests. It knows them by
// the name that they go under or by their form.
type Redactor struct {
	scrub                              func(string) string
	userInfo, parameter, field, shaped *regexp.Regexp
	words                              *regexp.Regexp
}

// NewRedactor makes a redactor. scrub masks the secrets whose values are known.
func NewRedactor(scrub func(string) string) *Redactor {
	return &Redactor{
		scrub:     scrub,
		userInfo:  regexp.MustCompile(`(://)[^/?#\s"']+@`),
		parameter: regexp.MustCompile(`([?&#;])([\w.%\[\]-]+)=([^&#;\s"'<>]+)`),
		field:     regexp.MustCompile(`([\w-]+)(\\?["']?\s*[:=]\s*)("(?:[^"\\]|\\.)*"|\\".*?\\"|'[^']*'|)`),
		shaped: regexp.MustCompile(`\b((?i:bearer) +)[\w.~+/=-]{6,}|\b((?i:authorization)\W{1,4}\w+ +)[\w.~+/=-]+|` +
			`\b((?i:[\w-]*(?:passw(?:or)?d|secret|api[_-]?key))(?:: *|=)|(?i:[\w-]*token=|[\w-]+token: *))[^\s"'&,;{}\[\]\\]+|` +
			`\beyJ[\w-]{8,}\.[\w-]+\.[\w-]*|\b(?:gh[pousr]_|github_pat_|glpat-|sk-|sk_live_|xox[a-z]-|AKIA|AIza)[\w-]{16,}`),
		words: regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`),
	}
}

// Names reports whether a label or a question asks for a credential.
func (r *Redactor) Names(label string) bool { return r.sensitive(label, false) }

// sensitive reports whether a name is that of a credential. Some, such as key and
// code, are so in an address or a header but not in a log.
func (r *Redactor) sensitive(name string, inRequest bool) bool {
	joined := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	parts := []string{"token", "secret", "passw", "passphrase", "credential", "signature", "apikey", "accesskey", "privatekey",
		"authorization", "cookie", "sessionid", "sessid", "csrf", "xsrf"}
	words := []string{"auth", "pwd", "jwt", "otp", "tkn"}
	if inRequest {
		words = append(words, "key", "code", "sig", "sid", "session", "pass", "pw", "pin", "ticket", "hmac", "assertion", "authentication")
	}
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(joined, part) }) ||
		slices.ContainsFunc(r.words.FindAllString(name, -1), func(word string) bool { return slices.Contains(words, strings.ToLower(word)) })
}

// Text masks a message or an address.
func (r *Redactor) Text(text string) string { return r.text(text, 3) }

// text also looks into the addresses inside an address, to some depth.
func (r *Redactor) text(text string, depth int) string {
	text = r.userInfo.ReplaceAllString(r.scrub(text), "${1}"+refs.Mask+"@")
	text = r.parameter.ReplaceAllStringFunc(text, func(pair string) string {
		name, value, _ := strings.Cut(pair, "=")
		plain, err := url.QueryUnescape(value)
		if err != nil {
			plain = value
		}
		if r.sensitive(name, true) || depth > 0 && r.text(plain, depth-1) != plain {
			return name + "=" + refs.Mask
		}
		return pair
	})
	text = r.field.ReplaceAllStringFunc(text, func(field string) string {
		parts := r.field.FindStringSubmatch(field)
		name, value := parts[1], parts[3]
		switch {
		case len(value) <= len(`""`):
			return field
		case r.sensitive(name, false):
			return name + parts[2] + `"` + refs.Mask + `"`
		case depth > 0: // such as JSON in a string
			return name + parts[2] + r.text(value[:len(value)-1], depth-1) + value[len(value)-1:]
		}
		return field
	})
	return r.shaped.ReplaceAllString(text, "${1}${2}${3}"+refs.Mask)
}

// Headers masks the headers of a request or a response, in place.
func (r *Redactor) Headers(headers map[string]string) {
	for name, value := range headers {
		if headers[name] = r.Text(value); r.sensitive(name, true) && !strings.HasPrefix(strings.ToLower(name), "access-control-") {
			headers[name] = refs.Mask
		}
	}
}
