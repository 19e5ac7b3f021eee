package render

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strconv"

	"github.com/fogleman/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"

	"agent-attach/refs"
)

// Mark is an element to number in a picture, with its box in CSS pixels.
type Mark struct {
	Ref int
	Box refs.Box
}

// Picture is a screenshot that can be drawn on.
type Picture struct {
	canvas *image.RGBA
	area   refs.Box // what it shows, in CSS pixels
	scale  float64  // image pixels to a CSS pixel
}

// NewPicture takes over a screenshot of an area. The scale is
// taken from the two widths, which is right at any zoom and device scale.
func NewPicture(shot image.Image, area refs.Box) *Picture {
	canvas, ready := shot.(*image.RGBA)
	if !ready {
		canvas = onBackdrop(shot)
	}
	return &Picture{canvas, area, float64(shot.Bounds().Dx()) / area.Width}
}

// onBackdrop fills in what a picture leaves transparent, as that of a <webview> does.
// The half-covered pixels are the edges of its text, so the backdrop is their opposite.
func onBackdrop(shot image.Image) *image.RGBA {
	picture, lightness := toRGBA(shot), 0
	for pixel := range slices.Chunk(picture.Pix, 4) {
		if cover := int(pixel[3]); cover < 0xff {
			lightness += 2*(int(pixel[0])+int(pixel[1])+int(pixel[2])) - 3*cover
		}
	}
	backdrop := color.Gray{Y: 0xff}
	if lightness > 0 {
		backdrop.Y = 0x20
	}
	opaque := image.NewRGBA(picture.Rect)
	draw.Draw(opaque, opaque.Rect, image.NewUniform(backdrop), image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, picture, image.Point{}, draw.Over)
	return opaque
}

func (p *Picture) pixels(b refs.Box) image.Rectangle {
	at := func(v float64) int { return int(math.Round(v * p.scale)) }
	b.X, b.Y = b.X-p.area.X, b.Y-p.area.Y
	return image.Rect(at(b.X), at(b.Y), at(b.X+b.Width), at(b.Y+b.Height))
}

func (p *Picture) fill(area image.Rectangle, ink color.Color) {
	draw.Draw(p.canvas, area, image.NewUniform(ink), image.Point{}, draw.Src)
}

// Cover paints over a box.
func (p *Picture) Cover(b refs.Box) { p.fill(p.pixels(b), color.Gray{Y: 0x60}) }

// Image returns the picture, or only the part in a box.
func (p *Picture) Image(within *refs.Box) *image.RGBA {
	if within == nil {
		return p.canvas
	}
	part, _ := p.canvas.SubImage(p.pixels(*within)).(*image.RGBA)
	return part
}

// Annotate outlines each mark and numbers it, keeping the numbers inside a box
// if one is given. It returns where the numbers went; none overlaps another.
func (p *Picture) Annotate(marks []Mark, within *refs.Box) ([]image.Rectangle, error) {
	bold, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return nil, fmt.Errorf("reading the label font: %w", err)
	}
	face, err := opentype.NewFace(bold, &opentype.FaceOptions{Size: 11 * p.scale, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return nil, fmt.Errorf("sizing the label font: %w", err)
	}
	pen := gg.NewContextForRGBA(p.canvas)
	pen.SetFontFace(face)
	// A number has its outline's colour, which ties the two together in a crowd.
	inks := []color.RGBA{{0xd1, 0x15, 0x3c, 0xff}, {0x0b, 0x57, 0xd0, 0xff}, {0x0a, 0x7a, 0x33, 0xff}, {0x93, 0x22, 0xc4, 0xff}, {0xb8, 0x50, 0x00, 0xff}}
	edge := max(1, int(math.Round(1.4*p.scale)))
	boxes := make([]image.Rectangle, len(marks))
	for i, mark := range marks {
		outer := p.pixels(mark.Box)
		boxes[i] = outer
		inner := outer.Inset(edge)
		for _, side := range []image.Rectangle{
			{outer.Min, image.Pt(outer.Max.X, inner.Min.Y)}, {image.Pt(outer.Min.X, inner.Max.Y), outer.Max},
			{outer.Min, image.Pt(inner.Min.X, outer.Max.Y)}, {image.Pt(inner.Max.X, outer.Min.Y), outer.Max},
		} {
			p.fill(side, inks[i%len(inks)])
		}
	}

	bounds := p.Image(within).Bounds()
	labels := make([]image.Rectangle, 0, len(marks))
	for i, mark := range marks {
		text, box := strconv.Itoa(mark.Ref), boxes[i]
		width, _ := pen.MeasureString(text)
		label := place(image.Pt(int(width+5*p.scale), int(13*p.scale)), box, bounds, labels, boxes)
		labels = append(labels, label)
		if !label.Overlaps(box.Inset(-edge)) { // crowded out, so draw a leader
			from, to := label.Min.Add(label.Max).Div(2), box.Min.Add(box.Max).Div(2)
			pen.SetColor(inks[i%len(inks)])
			pen.DrawLine(float64(from.X), float64(from.Y), float64(to.X), float64(to.Y))
			pen.Stroke()
		}
	}
	pen.SetColor(color.White)
	for i, label := range labels {
		p.fill(label, inks[i%len(inks)])
		pen.DrawString(strconv.Itoa(marks[i].Ref), float64(label.Min.X)+2.5*p.scale, float64(label.Max.Y)-2.5*p.scale)
	}
	return labels, nil
}

// place finds room for a label: at a corner of its box, where it hides least of
// the element's own text, or else as near as there is any.
func place(size image.Point, box, bounds image.Rectangle, taken, boxes []image.Rectangle) image.Rectangle {
	free := func(at image.Point) (image.Rectangle, bool) {
		label := image.Rectangle{at, at.Add(size)}
		for _, other := range taken {
			if label.Overlaps(other) {
				return label, false
			}
		}
		return label, label.In(bounds)
	}
	left, top, right, bottom := box.Min.X, box.Min.Y, box.Max.X-size.X, box.Max.Y-size.Y
	corners := []image.Point{{left, top - size.Y}, {left - size.X, top}, {left, box.Max.Y}, {box.Max.X, top}, {left, top}, {right, top}, {left, bottom}, {right, bottom}}
	if box.Dx() > 10*size.X { // a row or a field, whose end is mostly empty and whose neighbours are close
		corners = append([]image.Point{{right, top}, {right, bottom}}, corners...)
	}
	// A label on a neighbour would be taken for the neighbour's.
	onNeighbour := func(label image.Rectangle) bool {
		return slices.ContainsFunc(boxes, func(other image.Rectangle) bool { return !box.In(other) && label.Overlaps(other.Inset(size.Y/6)) })
	}
	for _, choosy := range []bool{true, false} {
		for _, at := range corners {
			if label, ok := free(at); ok && (!choosy || !onNeighbour(label)) {
				return label
			}
		}
	}
	for ring := 1; ring*size.Y < max(bounds.Dx(), bounds.Dy()); ring++ {
		for dy := -ring; dy <= ring; dy++ {
			step := 2 * ring // only the two ends of this row are on the ring
			if dy == -ring || dy == ring {
				step = 1
			}
			for dx := -ring; dx <= ring; dx += step {
				if label, ok := free(box.Min.Add(image.Pt(dx*size.X, dy*size.Y))); ok {
					return label
				}
			}
		}
	}
	return image.Rectangle{box.Min, box.Min.Add(size)} // the picture is full
}
