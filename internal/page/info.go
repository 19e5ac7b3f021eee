package page

import (
	"context"

	"agent-attach/internal/capture"
	"agent-attach/refs"
)

// Info is what a page says about itself.
type Info struct {
	Title    string   `json:"title"`
	URL      string   `json:"url"`
	Hidden   bool     `json:"hidden"`
	Loaded   bool     `json:"loaded"`
	Focused  bool     `json:"focused"`
	InList   bool     `json:"inList"` // the focus is on a native list
	Viewport refs.Box `json:"viewport"`
	Scroll   Point    `json:"scroll"` // from the document's top left corner

	top *capture.Frame
}

// Point is a position in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Info asks the page about itself, once a command.
func (p *Page) Info(ctx context.Context) (Info, error) {
	if p.info != nil {
		return *p.info, nil
	}
	var info Info
	err := p.retry(ctx, func() (err error) {
		info, err = p.hello(ctx)
		return err
	})
	return info, err
}

func (p *Page) hello(ctx context.Context) (Info, error) {
	var info Info
	top, err := p.topFrame(ctx)
	if err == nil {
		err = p.call(ctx, top, &info, "hello")
	}
	if err == nil {
		info.top, p.info = top, &info
	}
	return info, err
}
