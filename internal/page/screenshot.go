package page

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
	"sync"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// Shot says what picture to take.
type Shot struct {
	JPEG    bool
	Quality int // of a JPEG, from 1 to 100
	Full    bool
	Of      *refs.Locator
	// Annotate gives the screen whose controls are to be numbered. It runs while the picture is being taken.
	Annotate func(context.Context) (*Screen, error)
}

// Picture is an encoded screenshot.
type Picture struct {
	Data          []byte
	Width, Height int
	// Legend lists the nodes that are numbered in it.
	Legend []*refs.Node
}

// hiddenShot is how long a hidden view gets to draw a picture. Most never do.
const hiddenShot = 1500 * time.Millisecond

// Screenshot takes a picture. Numbers are drawn on the image, never in the page.
func (p *Page) Screenshot(ctx context.Context, shot Shot) (Picture, error) {
	var part *refs.Box
	var err error
	if shot.Of != nil {
		if part, err = p.partFor(ctx, *shot.Of, shot.Full); err != nil {
			return Picture{}, err
		}
	}
	info, err := p.Info(ctx)
	if err != nil {
		return Picture{}, err
	}
	var picture Picture
	var area refs.Box
	shoot := sync.OnceValue(func() (err error) {
		picture.Data, area, err = p.capturePicture(ctx, shot.Full, info)
		return err
	})
	if part == nil && shot.Annotate == nil && len(p.saved.Masked) == 0 && !shot.JPEG { // there is nothing to draw
		if err := shoot(); err != nil {
			return Picture{}, err
		}
		if size, err := png.DecodeConfig(bytes.NewReader(picture.Data)); err == nil && size.ColorModel == color.RGBAModel { // and it is opaque
			picture.Width, picture.Height = size.Width, size.Height
			return picture, nil
		}
	}

	// The picture is taken while the controls are located, unless taking it resizes the page.
	take := sync.OnceValues(func() (*render.Picture, error) {
		if err := shoot(); err != nil {
			return nil, err
		}
		decoded, err := png.Decode(bytes.NewReader(picture.Data))
		if err != nil {
			return nil, fmt.Errorf("the app's screenshot is not an image: %w", err)
		}
		return render.NewPicture(decoded, area), nil
	})
	var early sync.WaitGroup
	defer early.Wait()
	if !shot.Full {
		early.Go(func() { _, _ = take() })
	}
	var marks []render.Mark
	if shot.Annotate != nil {
		screen, err := shot.Annotate(ctx)
		if err == nil {
			marks, picture.Legend, err = p.marks(ctx, screen, shot.Full, part)
		}
		if err != nil {
			return Picture{}, err
		}
	}
	secret, err := p.revealedSecrets(ctx)
	if err != nil {
		return Picture{}, err
	}
	canvas, err := take()
	if err != nil {
		return Picture{}, err
	}
	for _, box := range secret {
		canvas.Cover(box)
	}
	if _, err := canvas.Annotate(marks, part); err != nil {
		return Picture{}, err
	}
	final := canvas.Image(part)
	picture.Width, picture.Height = final.Rect.Dx(), final.Rect.Dy()
	if shot.JPEG {
		var out bytes.Buffer
		err = jpeg.Encode(&out, final, &jpeg.Options{Quality: shot.Quality})
		picture.Data = out.Bytes()
	} else {
		picture.Data = render.PNG(final)
	}
	return picture, err
}

// capturePicture returns a PNG, and the area that it shows in the viewport's coordinates.
// The engine's own JPEG would be black wherever the page is transparent.
func (p *Page) capturePicture(ctx context.Context, full bool, info Info) ([]byte, refs.Box, error) {
	params, area := cdp.Params{"format": "png", "optimizeForSpeed": true}, info.Viewport
	if full {
		var err error
		if area, err = p.widen(ctx, info, params); err != nil {
			return nil, area, err
		}
	}
	limited, cancel := context.WithDeadline(ctx, p.deadline.Add(grace/2))
	defer cancel()
	if info.Hidden {
		limited, cancel = context.WithTimeout(limited, hiddenShot)
		defer cancel()
	}
	var reply struct {
		Data []byte `json:"data"`
	}
	call := p.session.Send(limited, "Page.captureScreenshot", params)
	for !answers(limited, call) && limited.Err() == nil { // it never does if the document has gone
		if same, err := info.top.Current(limited); err == nil && !same {
			return nil, area, cdp.ErrNoContext
		}
	}
	err := call.Wait(limited, &reply)
	if _, refused := errors.AsType[*cdp.Error](err); ctx.Err() == nil && (refused || errors.Is(err, context.DeadlineExceeded)) && info.Hidden {
		return nil, area, hiddenView("it draws no picture")
	}
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
		return nil, area, fault.New(fault.Timeout, "the view drew no picture within %s; its window may not be on screen", p.Timeout).
			WithHint("agent-attach list")
	}
	return reply.Data, area, err
}

// partFor is the part of the viewport that shows an element. Looking does not scroll.
func (p *Page) partFor(ctx context.Context, locator refs.Locator, full bool) (part *refs.Box, err error) {
	err = p.inspect(ctx, locator, questions{"measure": nil}, func(e *element) error {
		whole, shown, err := p.boxes(ctx, e)
		if err != nil {
			return err
		}
		info, err := p.hello(ctx)
		if shown = shown.Intersect(info.Viewport); full {
			shown = whole
		}
		switch part = &shown; {
		case err != nil:
		case shown.Width < 1 || shown.Height < 1:
			err = fault.New(fault.NotActionable, "%s is off screen, and a screenshot does not scroll", e).
				WithHint("use scrollintoview first, or add --full")
		case shown.Width < whole.Width-1 || shown.Height < whole.Height-1:
			p.Note("only a part of %s is on screen", e)
		}
		return err
	})
	return part, err
}

// spotsOf asks a function of the library about some nodes of a frame, and maps
// its answers to the page's viewport. Where there is none, the spot is nil.
func (p *Page) spotsOf(ctx context.Context, frame *capture.Frame, nodes []int, strict bool, name string, args ...any) ([]*spot, error) {
	objects, err := p.resolve(ctx, frame, nodes...)
	if err != nil {
		return nil, err
	}
	var spots []*spot
	if err := p.call(ctx, frame, &spots, name, append(args, objects...)...); err != nil {
		return nil, err
	}
	for i, own := range spots {
		if own == nil {
			continue
		}
		at, err := p.outward(ctx, frame, *own, strict)
		if err != nil {
			return nil, err
		}
		if spots[i] = &at.spot; at.Problem != "" {
			spots[i] = nil
		}
	}
	return spots, nil
}

// marks finds the controls that a picture shows uncovered.
func (p *Page) marks(ctx context.Context, screen *Screen, full bool, part *refs.Box) (marks []render.Mark, legend []*refs.Node, err error) {
	boxes := map[*refs.Node]refs.Box{}
	for _, frame := range screen.dom.Frames {
		controls := screen.Root.Filter(func(n *refs.Node) bool {
			return n.Operable && n.Frame == frame.ID && !n.Blocked && (n.OnScreen || full)
		})
		if len(controls) == 0 {
			continue
		}
		nodes := make([]int, len(controls))
		for i, n := range controls {
			nodes[i] = n.Node
		}
		spots, err := p.spotsOf(ctx, frame, nodes, !full, "showing", full && frame.Parent == nil)
		if err != nil && !cdp.Gone(err) {
			return nil, nil, err
		}
		for i, at := range spots {
			if at != nil && (part == nil || !at.Box.Intersect(*part).Empty()) {
				boxes[controls[i]], legend = at.Box, append(legend, controls[i])
			}
		}
	}
	slices.SortFunc(legend, func(a, b *refs.Node) int { return a.Ref - b.Ref })
	for _, n := range legend {
		marks = append(marks, render.Mark{Ref: n.Ref, Box: boxes[n]})
	}
	return marks, legend, nil
}

// revealedSecrets finds the secret fields whose text can be read on the screen, and the places that repeat it.
func (p *Page) revealedSecrets(ctx context.Context) (boxes []refs.Box, err error) {
	if len(p.saved.Masked) == 0 {
		return nil, nil
	}
	err = p.retry(ctx, func() error {
		dom, err := p.read(ctx)
		if err != nil {
			return err
		}
		nodes := map[*capture.Frame][]int{}
		for _, e := range append(dom.Repeats(), dom.Masked...) {
			nodes[e.Frame()] = append(nodes[e.Frame()], e.Key().Node)
		}
		for frame, own := range nodes {
			spots, err := p.spotsOf(ctx, frame, own, false, "revealed")
			if err != nil {
				return err
			}
			for _, at := range spots {
				if at != nil {
					boxes = append(boxes, at.Box)
				}
			}
		}
		return nil
	})
	return boxes, err
}
