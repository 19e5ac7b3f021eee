package page

import (
	"context"
	"errors"
	"strconv"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

type checkState struct {
	Checked string `json:"checked"` // "true", "false" or "mixed"
	Radio   bool   `json:"radio"`
	Renamed bool   `json:"renamed"` // since the click
}

// Check brings a checkbox, a switch or a radio button into a state, and reports
// whether that took a click.
func (p *Page) Check(ctx context.Context, locator refs.Locator, checked bool) (Subject, bool, error) {
	want, click := strconv.FormatBool(checked), Click{Button: "left"}
	var before *checkState
	target, err := p.approach(ctx, locator, approach{enabled: true, watch: click.watch(), asks: "checkState", narrow: func(e *element) (*element, error) {
		switch err := p.ask(ctx, e, &before, "checkState"); {
		case err != nil:
			return nil, err
		case before == nil:
			return nil, notCheckable(e)
		case before.Checked == want:
			return nil, errNothingToDo
		case before.Radio && !checked:
			return nil, fault.New(fault.NotActionable, "%s is a radio button, which cannot be unchecked", e).WithHint("check another one of its group")
		case e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch" || e.Role == "input":
			return e, nil
		}
		return p.related(ctx, e, "toggleOf")
	}})
	if errors.Is(err, errNothingToDo) {
		return target.Subject, false, nil
	}
	if err == nil {
		err = p.clickAt(ctx, target, click, 0)
	}
	if err != nil {
		return Subject{}, false, err
	}
	now, err := p.awaitChecked(ctx, locator, target.element, before.Checked)
	switch {
	case err != nil || now == want:
	case now == "":
		p.Note("it left the screen after the click, so its state could not be read back")
	case before.Checked == "mixed" && now != "mixed": // from there a click can go either way
		return p.Check(ctx, locator, checked)
	default:
		err = fault.New(fault.NotConfirmed, "%s was clicked, but the app left it %s", target, describeChecked(now)).WithHint("agent-attach diff snapshot")
	}
	return target.Subject, true, err
}

func notCheckable(e *element) error {
	return fault.New(fault.NotActionable, "%s is not a checkbox, a radio button or a switch", e).WithHint("use click")
}

func describeChecked(state string) string {
	return map[string]string{"true": "checked", "false": "unchecked", "mixed": "mixed"}[state]
}

// awaitChecked returns the state once it differs from before, or after a while.
// It is "" if the element has gone, as a menu's or a finished task's does.
func (p *Page) awaitChecked(ctx context.Context, locator refs.Locator, e *element, before string) (string, error) {
	again := finder{Page: p, locator: locator, reading: true, strict: true, quiet: true}
	var now *checkState
	err := p.readBack(ctx, func() error {
		now = nil
		if err := p.ask(ctx, e, &now, "checkStateAnswered", e.known); err != nil && !cdp.Gone(err) {
			return err
		}
		if now == nil || now.Renamed && now.Checked == before { // the app may have drawn it anew, or elsewhere
			if drawn, err := again.one(ctx); err == nil {
				_ = p.ask(ctx, drawn, &now, "checkState") // if that fails, it has gone after all
			}
		}
		if now != nil && now.Checked == before {
			return NotYet(errNothingToDo)
		}
		return nil
	})
	if now == nil || err != nil && !errors.Is(err, errNothingToDo) {
		return "", err
	}
	return now.Checked, nil
}
