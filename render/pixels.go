package render

import (
	"image"
	"image/color"
	"image/draw"
)

// PixelDiff is the difference between two pictures.
type PixelDiff struct {
	Differing, Compared int
	// Within is the smallest rectangle around the pixels that differ.
	Within image.Rectangle

	before, after *image.RGBA
	masks         []image.Rectangle
	tolerance     int
}

// maskInk is what PaintMasks paints with: a colour that no app is likely to have.
func maskInk() color.RGBA { return color.RGBA{0xfd, 0x01, 0xfb, 0xff} }

func toRGBA(picture image.Image) *image.RGBA {
	rgba := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(rgba, rgba.Rect, picture, picture.Bounds().Min, draw.Src)
	return rgba
}

// PaintMasks returns a copy of a picture with some parts painted over. Later
// comparisons with masks leave those parts out too, even if their elements have shrunk.
func PaintMasks(picture image.Image, masks []image.Rectangle) *image.RGBA {
	rgba := toRGBA(picture)
	for _, mask := range masks {
		draw.Draw(rgba, mask, image.NewUniform(maskInk()), image.Point{}, draw.Src)
	}
	return rgba
}

// ComparePixels counts the pixels outside the masks of which red, green or blue
// differs by more than threshold, from 0 to 1. One that only one picture has differs.
func ComparePixels(before, after image.Image, masks []image.Rectangle, threshold float64) *PixelDiff {
	d := &PixelDiff{before: toRGBA(before), after: PaintMasks(after, masks), masks: masks, tolerance: int(threshold * 0xff)}
	d.each(func(x, y int, masked, differs bool) {
		if !masked {
			d.Compared++
		}
		if differs {
			d.Differing, d.Within = d.Differing+1, d.Within.Union(image.Rect(x, y, x+1, y+1))
		}
	})
	return d
}

func (d *PixelDiff) each(visit func(x, y int, masked, differs bool)) {
	all, both, ink := d.before.Rect.Union(d.after.Rect), d.before.Rect.Intersect(d.after.Rect), maskInk()
	apart := func(a, b uint8) bool { return int(max(a, b)-min(a, b)) > d.tolerance }
	for y := range all.Max.Y {
		for x := range all.Max.X {
			a, b := d.before.RGBAAt(x, y), d.after.RGBAAt(x, y)
			masked := len(d.masks) > 0 && (a == ink || b == ink)
			visit(x, y, masked, !masked && (x >= both.Max.X || y >= both.Max.Y || apart(a.R, b.R) || apart(a.G, b.G) || apart(a.B, b.B)))
		}
	}
}

// Picture shows the newer picture in pale grey, the masks in blue and what differs
// in red, with a frame around it so that a few pixels can be found.
func (d *PixelDiff) Picture() *image.RGBA {
	out := image.NewRGBA(d.before.Rect.Union(d.after.Rect))
	red := color.RGBA{0xe0, 0x10, 0x30, 0xff}
	frame := d.Within.Inset(-6)
	d.each(func(x, y int, masked, differs bool) {
		now, at := d.after.RGBAAt(x, y), image.Pt(x, y)
		pale := 0xff - (0xff-now.R/4-now.G/2-now.B/4)/3
		switch {
		case differs:
			out.SetRGBA(x, y, red)
		case d.Differing > 0 && at.In(frame) && !at.In(frame.Inset(2)):
			out.SetRGBA(x, y, color.RGBA{0xff, 0xa0, 0x00, 0xff})
		case masked:
			out.SetRGBA(x, y, color.RGBA{0xb0, 0xcc, 0xff, 0xff})
		default:
			out.SetRGBA(x, y, color.RGBA{pale, pale, pale, 0xff})
		}
	})
	return out
}
