package page

import (
	"cmp"
	"context"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

type layoutMetrics struct {
	Content refs.Box `json:"cssContentSize"`
	View    struct {
		Zoom float64 `json:"zoom"`
	} `json:"cssVisualViewport"`
}

func (m layoutMetrics) zoom() float64 { return cmp.Or(m.View.Zoom, 1) }

func (p *Page) layoutMetrics(ctx context.Context) (metrics layoutMetrics, err error) {
	err = p.session.Call(ctx, "Page.getLayoutMetrics", nil, &metrics)
	return metrics, err
}

// widen has the parameters of a picture take in the whole document, and returns
// that in the viewport's coordinates. The engine resizes the page for it, which
// is why --full is an action.
func (p *Page) widen(ctx context.Context, info Info, params cdp.Params) (refs.Box, error) {
	const mostPixels = 100e6
	metrics, err := p.layoutMetrics(ctx)
	size, zoom := metrics.Content, metrics.zoom()
	switch {
	case err != nil || size.Width <= info.Viewport.Width && size.Height <= info.Viewport.Height:
		return info.Viewport, err
	case info.Hidden: // it would keep its new size while it waited to draw
		return size, hiddenView("it draws no picture of the whole page")
	case size.Width*size.Height*zoom*zoom > mostPixels:
		return size, fault.New(fault.Usage, "the page is %.0f by %.0f pixels, too large for one picture", size.Width, size.Height).
			WithHint("scroll, and take pictures without --full")
	}
	params["captureBeyondViewport"] = true
	params["clip"] = cdp.Params{"x": 0, "y": 0, "width": size.Width * zoom, "height": size.Height * zoom, "scale": 1}
	p.later(func(ctx context.Context) {
		_ = p.eachFrame(ctx, func(frame *capture.Frame) error { return p.call(ctx, frame, nil, "restoreScrollbars") }) // the picture stands all the same
	})
	return refs.Box{X: -info.Scroll.X, Y: -info.Scroll.Y, Width: size.Width, Height: size.Height}, nil
}
