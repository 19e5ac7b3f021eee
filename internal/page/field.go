package page

import (
	"cmp"
	"context"

	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// The kinds of field, as kindOf in field.js tells them apart.
const (
	kindNone     = "none"
	kindSelect   = "select"
	kindLine     = "line"
	kindArea     = "area"
	kindPicker   = "picker"
	kindRich     = "rich"
	kindContext  = "context"
	kindCode     = "code"
	kindTerminal = "terminal"
)

// field is what inspect in field.js returns.
type field struct {
	Kind      string `json:"kind"`
	Type      string `json:"type"`
	Own       bool   `json:"own"` // the element that was asked about is the field itself
	Password  bool   `json:"password"`
	Combobox  bool   `json:"combobox"`
	Connected bool   `json:"connected"`
	ReadOnly  bool   `json:"readOnly"`
	Disabled  bool   `json:"disabled"`
	Selected  bool   `json:"selected"`
	MaxLength int    `json:"maxLength"`
	Value     string `json:"value"`
}

// takesKeys reports whether text gets into the field by way of the keyboard.
func (f field) takesKeys() bool {
	return f.Kind != kindNone && f.Kind != kindSelect && f.Kind != kindPicker
}

// refusal says why a field takes no text at present, if so.
func (f field) refusal(e *element) error {
	switch {
	case f.Disabled:
		return refusal(e, place{spot: spot{Problem: problemDisabled}})
	case f.ReadOnly:
		return NotYet(fault.New(fault.NotActionable, "%s is read-only", e))
	}
	return nil
}

// protect reports whether text for a field is secret, and if so keeps both masked from now on.
func (p *Page) protect(ctx context.Context, e *element, f field, text Text) (secret bool, err error) {
	secret = text.Secret || f.Password
	if !secret && len(p.saved.Masked) == 0 {
		return false, nil
	}
	if err := cmp.Or(p.LearnSecrets(ctx), p.identify(ctx, e)); err != nil || !secret && !p.isMasked(e.key) {
		return secret, err
	}
	p.secrets.Add(text.Value)
	p.secrets.Add(f.Value)
	p.Secretive = true
	if f.Kind == kindNone {
		return true, nil
	}
	if !p.isMasked(e.key) {
		if err = p.mask(ctx, []refs.Key{e.key}, nil); err == nil {
			_, err = p.read(ctx) // which notes its signature
		}
	}
	return true, err
}
