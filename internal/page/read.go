package page

import (
	"cmp"
	"context"
	"strings"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// inspect waits for an element and reads from it. It changes nothing in the page.
func (p *Page) inspect(ctx context.Context, locator refs.Locator, ahead questions, read func(*element) error) error {
	f := finder{Page: p, locator: locator, reading: true, ahead: ahead}
	return p.retry(ctx, func() error {
		e, err := f.one(ctx)
		if err != nil {
			return err
		}
		return read(e)
	})
}

// Reading is text from the page.
type Reading struct {
	Text string
	// Partial says which part Text is, when the app has drawn only some of its content.
	Partial string
}

// Text reads what an element shows.
func (p *Page) Text(ctx context.Context, locator refs.Locator) (reading Reading, err error) {
	err = p.inspect(ctx, locator, questions{"simpleText": nil}, func(e *element) (err error) {
		reading, err = p.textOf(ctx, e)
		return err
	})
	return reading, err
}

func (p *Page) textOf(ctx context.Context, e *element) (Reading, error) {
	// A page with secret fields is read whole, to learn what has to be masked.
	var simple *string
	if len(p.saved.Masked) == 0 {
		if err := p.ask(ctx, e, &simple, "simpleText"); err != nil {
			return Reading{}, err
		} else if simple != nil {
			return Reading{Text: p.secrets.Scrub(*simple)}, nil
		}
	}
	if err := p.identify(ctx, e); err != nil {
		return Reading{}, err
	}
	dom, err := p.read(ctx)
	if err != nil {
		return Reading{}, err
	}
	captured := dom.Element(e.key)
	if captured == nil || !captured.Rendered() {
		return Reading{}, NotYet(fault.New(fault.NotActionable, "%s is not visible, so it shows no text", e).WithHint("get html reads hidden elements too"))
	}
	return Reading{dom.Text(captured), dom.Partial(captured)}, nil
}

// Value reads what a field holds. Of an editor that has drawn only some lines,
// it can get the whole only by selecting it, which is an action.
func (p *Page) Value(ctx context.Context, locator refs.Locator, selectAll bool) (value string, err error) {
	f := filling{Page: p}
	err = p.inspect(ctx, locator, questions{"inspectFieldOf": nil}, func(e *element) (err error) {
		value, err = f.value(ctx, e, selectAll)
		return err
	})
	if err != nil || !selectAll || f.field.Kind != kindCode || f.secret {
		return value, err
	}
	if err := p.lockInput(ctx); err != nil {
		return "", err
	}
	if value == "" { // with nothing to select, editors copy a line break
		return "", nil
	}
	if value, err = f.copyAll(ctx); err == nil {
		err = f.deselect(ctx)
	}
	return p.secrets.Scrub(value), err
}

func (f *filling) value(ctx context.Context, e *element, partWillDo bool) (string, error) {
	err := f.inspect(ctx, e)
	if err == nil {
		f.secret, err = f.protect(ctx, f.e, f.field, Text{})
	}
	switch kind := f.field.Kind; {
	case err != nil:
		return "", err
	case f.secret && (f.field.Value != "" || kind == kindCode):
		return refs.Mask, nil
	case kind == kindSelect:
		list, err := f.options(ctx, f.e)
		if err != nil || list == nil {
			return "", cmp.Or(err, cdp.ErrNoNode)
		}
		var values []string
		for _, o := range list.Options {
			if o.Selected {
				values = append(values, o.Value)
			}
		}
		return strings.Join(values, "\n"), nil
	case kind == kindNone && f.field.Type == "":
		return f.ariaValue(ctx, e)
	case f.field.Combobox && f.field.Value == "": // it may show its choice beside itself
		return f.ariaValue(ctx, f.e)
	case kind != kindRich && kind != kindCode && kind != kindTerminal:
		return f.secrets.Scrub(f.field.Value), nil
	}
	reading, err := f.textOf(ctx, f.e)
	if reading.Partial != "" && (!partWillDo || f.field.Kind != kindCode) {
		refusal := fault.New(fault.NotActionable, "%s has drawn only %s, which is not its whole value", e, reading.Partial)
		if f.field.Kind == kindTerminal {
			return "", refusal.WithHint("get text reads that part")
		}
		return "", refusal.WithHint("get text reads that part; get value --select-all reads everything, and moves the cursor to the end")
	}
	return reading.Text, err
}

// ariaValue reads a slider or a combobox that the app draws itself.
func (p *Page) ariaValue(ctx context.Context, e *element) (string, error) {
	if err := p.identify(ctx, e); err != nil {
		return "", err
	}
	screen, err := p.lookKeeping(ctx, e.key)
	if err != nil {
		return "", err
	}
	if n := screen.node(e.key); n != nil && (n.Value != "" || n.Role == "combobox" || n.Role == "textbox") {
		return n.Value, nil
	}
	return "", fault.New(fault.NotActionable, "%s is not a field, so it has no value", e).WithHint("use get text")
}

// HTML reads an element's markup.
func (p *Page) HTML(ctx context.Context, locator refs.Locator, outer bool) (html string, err error) {
	err = p.inspect(ctx, locator, nil, func(e *element) error {
		secret, err := p.maskedIn(ctx, e)
		if err != nil {
			return err
		}
		return p.ask(ctx, e, &html, "htmlOf", append([]any{outer, refs.Mask}, secret...)...)
	})
	return p.secrets.Scrub(html), err
}

// maskedIn holds the secret fields of an element's frame, and learns their values.
func (p *Page) maskedIn(ctx context.Context, e *element) ([]any, error) {
	if err := p.LearnSecrets(ctx); err != nil {
		return nil, err
	}
	return p.secretFields(ctx, e.frame, p.secrets.Add)
}

// Attribute reads an attribute. One that is absent is an error.
func (p *Page) Attribute(ctx context.Context, locator refs.Locator, name string) (value string, err error) {
	err = p.inspect(ctx, locator, questions{"attributeOf": {name}}, func(e *element) error {
		var attribute struct {
			Value    *string `json:"value"`
			Password bool    `json:"password"`
		}
		if err := p.ask(ctx, e, &attribute, "attributeOf", name); err != nil {
			return err
		} else if attribute.Value == nil {
			return fault.New(fault.NotFound, "%s has no attribute %s", e, render.Quote(name)).WithHint("get html --outer shows those that it has")
		}
		_, err := p.maskedIn(ctx, e)
		if err == nil {
			err = p.identify(ctx, e)
		}
		if value = p.secrets.Scrub(*attribute.Value); strings.EqualFold(name, "value") && value != "" && (attribute.Password || p.isMasked(e.key)) {
			p.secrets.Add(*attribute.Value)
			value = refs.Mask
		}
		return err
	})
	return value, err
}

// Styles reads computed styles.
func (p *Page) Styles(ctx context.Context, locator refs.Locator, names []string) ([]string, error) {
	var values []*string
	read := func(e *element) error { return p.ask(ctx, e, &values, "stylesOf", names) }
	if err := p.inspect(ctx, locator, questions{"stylesOf": {names}}, read); err != nil {
		return nil, err
	}
	styles := make([]string, len(names))
	for i, value := range values[:min(len(values), len(names))] {
		if value == nil {
			return nil, fault.New(fault.Usage, "%s is not a CSS property", render.Quote(names[i])).WithHint("write it as in background-color")
		}
		styles[i] = *value
	}
	return styles, nil
}
