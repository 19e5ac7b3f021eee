package page

import (
	"context"
	"time"

	"agent-attach/cdp"
	"agent-attach/refs"
)

// Highlight shows the inspector's overlay on an element for a while.
func (p *Page) Highlight(ctx context.Context, locator refs.Locator, length time.Duration) (subject Subject, err error) {
	err = p.inspect(ctx, locator, nil, func(e *element) error {
		if _, shown, err := p.boxes(ctx, e); err != nil {
			return err
		} else if shown.Empty() {
			p.Note("it is off screen; scrollintoview brings it into view")
		}
		surface, err := p.related(ctx, e, "surfaceOf")
		if err != nil {
			return err
		}
		subject = e.Subject
		return p.overlay(ctx, e.frame.Session, "Overlay.highlightNode", cdp.Params{"objectId": surface.object}, false)
	})
	if err != nil {
		return subject, err
	}
	return subject, Sleep(ctx, length) // the overlay ends with the connection
}

// enableOverlay turns on the inspector's overlay until the command ends. By itself it draws nothing.
func (p *Page) enableOverlay(ctx context.Context, session cdp.Session) []*cdp.Call {
	p.later(func(ctx context.Context) {
		session.Send(ctx, "Overlay.disable", nil)
		session.Send(ctx, "DOM.disable", nil)
	})
	return []*cdp.Call{session.Send(ctx, "DOM.enable", nil), session.Send(ctx, "Overlay.enable", nil)}
}

// overlay calls a method that draws on the overlay.
func (p *Page) overlay(ctx context.Context, session cdp.Session, method string, params cdp.Params, showInfo bool) error {
	colour := func(alpha float64) cdp.Params { return cdp.Params{"r": 255, "g": 110, "b": 0, "a": alpha} }
	params["highlightConfig"] = cdp.Params{"contentColor": colour(0.35), "paddingColor": colour(0.35), "borderColor": colour(1), "showInfo": showInfo}
	return waitAll(ctx, append(p.enableOverlay(ctx, session), session.Send(ctx, method, params)))
}
