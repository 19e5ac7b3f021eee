package page

import (
	"context"
	"slices"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// oldestEngine is the first Chromium on which key events are safe. On Qt 5's,
// one of them ends all input to the page, the real keyboard's too.
const oldestEngine = 102

// TakesKeys reports whether key events are safe on a major version of Chromium.
func TakesKeys(chromium int) bool { return chromium >= oldestEngine }

// keyboard writes key events.
type keyboard struct {
	mac       bool
	modifiers int
}

func (p *Page) keyboard(ctx context.Context) (*keyboard, error) {
	info, err := p.platform(ctx)
	if err != nil {
		return nil, err
	}
	if info.Engine != 0 && !TakesKeys(info.Engine) {
		return nil, fault.New(fault.Unsupported, "key events can break the input of this app's Chromium %d; they need %d or later", info.Engine, oldestEngine).
			WithHint("use click and fill instead")
	}
	return &keyboard{mac: info.Mac, modifiers: p.heldModifiers()}, nil
}

func (p *Page) heldModifiers() int {
	bits := 0
	for _, name := range p.saved.Devices.Keys {
		k, _ := parseKey(name) // only keys that parsed were saved
		bits |= k.modifier
	}
	return bits
}

func (p *Page) modifierBits(ctx context.Context, names []string) (int, error) {
	bits := 0
	for _, name := range names {
		k, err := parseKey(name)
		if err != nil || k.modifier == 0 {
			return 0, notModifier(name)
		}
		info, err := p.platform(ctx)
		if err != nil {
			return 0, err
		}
		bits |= k.on(info.Mac).modifier
	}
	return bits, nil
}

func (b *keyboard) event(k key, down bool) input {
	if k = k.on(b.mac); down {
		b.modifiers |= k.modifier
	} else {
		b.modifiers &^= k.modifier
	}
	modifiers := b.modifiers
	if modifiers&shift != 0 {
		k = k.shifted()
	} else if len(k.text) == 1 {
		if _, shifted := characterKey(rune(k.text[0])); shifted {
			modifiers |= shift
		}
	}
	params := cdp.Params{"type": "keyUp", "key": k.name, "code": k.code, "windowsVirtualKeyCode": k.number, "modifiers": modifiers}
	if k.modifier != 0 {
		params["location"] = 1
	}
	if down {
		params["type"] = "rawKeyDown"
		if k.text != "" && modifiers&^shift == 0 {
			params["type"], params["text"], params["unmodifiedText"] = "keyDown", k.text, k.text
		}
		if command := macCommand(modifiers, k.code); b.mac && command != "" {
			params["commands"] = []string{command}
		}
	}
	return input{"Input.dispatchKeyEvent", params}
}

func (b *keyboard) chord(c Chord) []input {
	held := b.modifiers
	// One that is held already stays held.
	keys := append(slices.DeleteFunc(slices.Clone(c.modifiers), func(k key) bool { return held&k.on(b.mac).modifier != 0 }), c.key)
	var inputs []input
	for _, k := range keys {
		inputs = append(inputs, b.event(k, true))
	}
	for _, k := range slices.Backward(keys) {
		inputs = append(inputs, b.event(k, false))
	}
	return inputs
}

// named is chord for a chord that the program itself spells.
func (b *keyboard) named(text string) []input {
	c, _ := ParseChord(text)
	return b.chord(c)
}

func insertion(text string) input { return input{"Input.insertText", cdp.Params{"text": text}} }

// keyWatch waits for the keydown of a chord's main key.
func keyWatch(where string) watch {
	return watch{First: []string{"keydown"}, Last: "keydown", Where: where}
}

func textWatch(where string) watch {
	return watch{First: []string{"beforeinput", "textupdate", "input", "keydown"}, Last: "input", Where: where}
}

// Press presses a chord wherever the focus is.
func (p *Page) Press(ctx context.Context, chord Chord) error {
	board, err := p.keyboard(ctx)
	if err != nil {
		return err
	}
	g, err := p.armAtFocus(ctx, keyWatch(anywhere))
	if err != nil {
		return err
	}
	p.leftText = false
	return g.confirm(ctx, "the key "+chord.String(), board.chord(chord)...)
}

// HoldKey presses or releases the keys of a chord, which stay so in later calls.
func (p *Page) HoldKey(ctx context.Context, chord Chord, down bool) error {
	board, err := p.keyboard(ctx)
	if err != nil {
		return err
	}
	event := "keyup"
	if down {
		event = "keydown"
	}
	g, err := p.armAtFocus(ctx, expecting(event))
	if err != nil {
		return err
	}
	var inputs []input
	for _, k := range append(chord.modifiers, chord.key) {
		name := k.on(board.mac).name
		in := board.event(k, down)
		in.params["autoRepeat"] = down && slices.Contains(p.saved.Devices.Keys, name)
		inputs = append(inputs, in)
		p.changeDevices(func(d *refs.Devices) {
			if d.Keys = slices.DeleteFunc(d.Keys, func(held string) bool { return held == name }); down {
				d.Keys = append(d.Keys, name)
			}
		})
	}
	return g.confirm(ctx, "the key "+chord.String(), inputs...)
}
