package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

func diffScreenshotCommand() *Command {
	return &Command{
		Name: "diff screenshot", Group: GroupTest, Summary: "compare the screen with a golden picture; exit 1 if it differs",
		Help:     "It tries again until the timeout, and then saves a picture with the difference in red.",
		Examples: []string{"diff screenshot --against main.png --update", "diff screenshot --against main.png --mask .clock --max-pixels 0.1%"},
		Options: []Param{
			{Name: "against", Value: "FILE", Help: "the golden picture, a PNG"},
			{Name: "update", Type: Switch, Help: "make or rewrite the golden picture"},
			{Name: "threshold", Value: "N", Default: "0.02", Help: "how far a pixel's colour may be off, from 0 to 1"},
			{Name: "max-pixels", Value: "N", Default: "0", Help: "how many pixels may be further off, as in 200 or 0.5%"},
			{Name: "mask", Type: Locator, Value: "LOCATOR", Repeated: true, Help: "leave out all that matches, or X,Y,WIDTH,HEIGHT of the picture"},
			{Name: "of", Type: Locator, Value: "LOCATOR", Help: "only this element"},
			{Name: "output", Short: "o", Value: "FILE", Help: "where the picture of the difference goes, if not to the temporary folder"},
		},
		Run: diffScreenshot,
	}
}

// PictureDifference is the result of diff screenshot.
type PictureDifference struct {
	Against   string `json:"against"`
	Differing int    `json:"differingPixels"`
	Compared  int    `json:"comparedPixels"`
	// Path is that of the picture of the difference, if one was saved.
	Path    string `json:"path,omitempty"`
	Updated bool   `json:"updated,omitempty"`
	same    bool
}

// Kind implements Result.
func (PictureDifference) Kind() string { return "picture_diff" }

func (d PictureDifference) String() string {
	switch {
	case d.Updated:
		return "✓ Updated " + d.Against
	case !d.same:
		return d.Path
	case d.Differing > 0:
		return fmt.Sprintf("✓ The screen matches %s but for %s", d.Against, d.share())
	}
	return "✓ The screen matches " + d.Against
}

func (d PictureDifference) share() string {
	return fmt.Sprintf("%s (%.3g%%)", render.Count(d.Differing, "pixel"), 100*float64(d.Differing)/float64(d.Compared))
}

// pictureCheck is a diff screenshot under way.
type pictureCheck struct {
	*Visit
	golden    image.Image // nil if there is none yet
	threshold float64
	allowed   func(compared int) float64

	now   image.Image
	masks []image.Rectangle
	diff  *render.PixelDiff
}

func diffScreenshot(ctx context.Context, c *Call) (Result, error) {
	against, output := c.String("against"), c.String("output")
	isPNG := func(path string) bool { return strings.EqualFold(filepath.Ext(path), ".png") }
	limit, share := strings.CutSuffix(c.String("max-pixels"), "%")
	check := pictureCheck{threshold: parseNumber(c.String("threshold")), allowed: func(compared int) float64 {
		if share {
			return parseNumber(limit) / 100 * float64(compared)
		}
		return float64(parseCount(limit))
	}}
	switch valid := check.threshold >= 0 && check.threshold < 1; {
	case against == "":
		return nil, c.Command.misuse("diff screenshot needs --against FILE")
	case !valid:
		return nil, fault.New(fault.Usage, "--threshold must be a colour distance from 0 to below 1, not %q", c.String("threshold")).
			WithHint("to let a share of the pixels differ, use --max-pixels 0.5%%")
	case !(check.allowed(1) >= 0) || share && check.allowed(1) >= 1:
		return nil, fault.New(fault.Usage, "--max-pixels must be a whole number, or a share below 100%% such as 0.5%%, not %q", c.String("max-pixels"))
	case output != "" && !isPNG(output), c.Bool("update") && !isPNG(against):
		return nil, fault.New(fault.Usage, "the picture is written as a PNG, so its path must end in .png")
	case sameFile(against, output):
		return nil, fault.New(fault.Usage, "--output would overwrite the golden picture")
	}
	var err error
	if check.golden, err = readPicture(against); errors.Is(err, fs.ErrNotExist) && !c.Bool("update") {
		return nil, fault.From(err).WithHint("--update makes it")
	} else if err != nil && !c.Bool("update") {
		return nil, err
	}
	return c.Visit(ctx, func(ctx context.Context, v *Visit) (Result, error) {
		check.Visit = v
		return check.run(ctx)
	})
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second) || filepath.Clean(a) == filepath.Clean(b)
}

func readPicture(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.BadFile, "cannot %w", err)
	}
	defer func() { _ = file.Close() }()
	const mostPixels = 100e6
	var head bytes.Buffer
	var picture image.Image
	size, _, err := image.DecodeConfig(io.TeeReader(file, &head))
	if err == nil && float64(size.Width)*float64(size.Height) > mostPixels {
		return nil, fault.New(fault.BadFile, "%s has more than 100 million pixels", path)
	} else if err == nil {
		picture, _, err = image.Decode(io.MultiReader(&head, file))
	}
	if err != nil {
		return nil, fault.New(fault.BadFile, "%s is not a PNG or JPEG picture (%w)", path, err)
	}
	return picture, nil
}

func (c *pictureCheck) run(ctx context.Context) (Result, error) {
	result := PictureDifference{Against: c.String("against")}
	err := c.untilSame(ctx, func() (bool, error) {
		if err := c.take(ctx); err != nil || c.golden == nil {
			return true, err
		}
		c.diff = render.ComparePixels(c.golden, c.now, c.masks, c.threshold)
		result.Differing, result.Compared = c.diff.Differing, c.diff.Compared
		if result.Compared == 0 {
			return false, fault.New(fault.Usage, "the masks cover the whole picture, which leaves nothing to compare")
		}
		result.same = c.golden.Bounds().Size() == c.now.Bounds().Size() && float64(result.Differing) <= c.allowed(result.Compared)
		return result.same || c.Bool("update"), nil
	})
	switch {
	case err != nil && !errors.Is(err, differs{}):
		return nil, err
	case result.same:
		return result, nil
	case c.Bool("update"):
		result.Updated = true
		return result, WriteFile(result.Against, render.PNG(render.PaintMasks(c.now, c.masks)))
	}
	if result.Path, err = writePicture(c.String("output"), ".png", render.PNG(c.diff.Picture())); err != nil {
		return nil, err
	}
	area, was, is := c.diff.Within, c.golden.Bounds().Size(), c.now.Bounds().Size()
	how := fmt.Sprintf("in %s, within %d,%d,%d,%d", result.share(), area.Min.X, area.Min.Y, area.Dx(), area.Dy())
	if was != is {
		how = fmt.Sprintf("in size: it is %dx%d, and the file is %dx%d", is.X, is.Y, was.X, was.Y)
	}
	return result, c.withCause(ctx, fault.New(fault.Different, "after %s, the screen differs from %s %s", c.Timeout(), result.Against, how).
		WithHint("%s shows where, in red; if the change is meant, add --update", result.Path))
}

// take takes the picture, and finds the masks in it.
func (c *pictureCheck) take(ctx context.Context) error {
	shot := page.Shot{Of: c.OptionalLocator("of")}
	picture, err := c.Page.Screenshot(ctx, shot)
	if err != nil {
		return err
	}
	if c.now, err = png.Decode(bytes.NewReader(picture.Data)); err != nil {
		return fmt.Errorf("the app's screenshot is not an image: %w", err)
	}
	c.masks = nil
	var unmatched []string
	for _, mask := range c.Strings("mask") {
		var x, y, width, height int
		if _, err := fmt.Sscanf(strings.ReplaceAll(mask, " ", "")+"\n", "%d,%d,%d,%d\n", &x, &y, &width, &height); err == nil {
			c.masks = append(c.masks, image.Rect(x, y, x+width, y+height))
			continue
		}
		locator, _ := refs.ParseLocator(mask) // it has been checked
		areas, err := c.Page.Areas(ctx, locator, shot, picture)
		if err != nil {
			return err
		} else if areas == nil {
			// What it matched when the golden picture was made still has to be left out.
			unmatched, areas = append(unmatched, mask), []image.Rectangle{{}}
		}
		c.masks = append(c.masks, areas...)
	}
	if unmatched != nil {
		c.Page.Note("nothing on the screen matches --mask %s", strings.Join(unmatched, ", "))
	}
	return nil
}
