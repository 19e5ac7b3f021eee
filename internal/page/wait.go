package page

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/capture"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

func (p *Page) timedOut(format string, args ...any) error {
	err := fault.New(fault.Timeout, format, args...).WithHint("see what is there with agent-attach snapshot, or allow longer with --timeout")
	err.Message = "after " + p.Timeout.String() + ", " + err.Message
	return NotYet(err)
}

// WaitFor waits until an element is visible, or until none is.
func (p *Page) WaitFor(ctx context.Context, locator refs.Locator, gone bool) error {
	return p.retry(ctx, func() error {
		switch _, visible, err := p.count(ctx, locator, false); {
		case err != nil || (visible == 0) == gone:
			return err
		case gone:
			return p.timedOut("%s is still visible", locator)
		}
		return p.timedOut("%s is still not visible", locator)
	})
}

// WaitText waits until the page shows some whole words, or no longer does.
func (p *Page) WaitText(ctx context.Context, words string, gone bool) error {
	return p.retry(ctx, func() error {
		if !gone && p.plainlyShows(ctx, words) {
			return nil
		}
		dom, err := p.read(ctx)
		if err != nil {
			return err
		}
		switch shown := dom.Contents(dom.Root); {
		case hasPhrase(shown, words) != gone:
			return nil
		case gone:
			return p.timedOut("the page still shows %s", render.Quote(words))
		case strings.Contains(strings.ToLower(shown), strings.ToLower(words)):
			return p.timedOut("the page shows %s only as a part of a longer word or number", render.Quote(words))
		}
		return p.timedOut("the page still does not show %s", render.Quote(words))
	})
}

// WaitTrue waits until an expression is truthy. One that throws counts as false,
// since what it names may not exist yet.
func (p *Page) WaitTrue(ctx context.Context, expression string) error {
	source := "(async value => !!await (typeof value === 'function' ? value() : value))((\n" + strings.TrimRight(expression, "; \t\r\n") + "\n))"
	return p.retry(ctx, func() error {
		switch value, err := p.evaluate(ctx, source); {
		case fault.Is(err, fault.Script) && !strings.Contains(err.Error(), "SyntaxError"):
			return p.timedOut("%s", err)
		case err != nil || string(value) == "true":
			return err
		}
		return p.timedOut("%s is still false", render.Shorten(expression, 120))
	})
}

// WaitURL waits until the URL has a piece. With * in it, the pattern must match the whole URL.
func (p *Page) WaitURL(ctx context.Context, pattern string) (url string, err error) {
	glob := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	err = p.retry(ctx, func() error {
		info, err := p.hello(ctx)
		if url = info.URL; err != nil || strings.Contains(url, pattern) || glob.MatchString(url) {
			return err
		}
		return p.timedOut("the URL is still %s", render.Quote(url))
	})
	if !fault.Is(err, fault.Blocked, fault.Crashed) {
		err = cmp.Or(err, p.LearnSecrets(ctx))
	}
	return p.secrets.Scrub(url), err
}

// WaitLoaded waits until the document has been loaded.
func (p *Page) WaitLoaded(ctx context.Context) error {
	return p.retry(ctx, func() error {
		// A new window has an empty document first, which counts as loaded.
		if info, err := p.hello(ctx); err != nil || info.Loaded && (info.URL != "about:blank" || p.Target.URL == info.URL) {
			return err
		}
		return p.timedOut("the page is still loading")
	})
}

// networkQuiet is how long there must be no request for the network to count as idle.
const networkQuiet = 500 * time.Millisecond

// WaitNetworkIdle waits until the page has loaded and makes no requests.
func (p *Page) WaitNetworkIdle(ctx context.Context) error {
	traffic := p.watchTraffic()
	return p.retry(ctx, func() error {
		err := p.eachFrame(ctx, func(frame *capture.Frame) error { return traffic.include(ctx, frame.Session) })
		if err != nil {
			return err
		}
		info, err := p.hello(ctx)
		switch open, quiet := traffic.state(); {
		case err != nil || info.Loaded && len(open) == 0 && quiet >= networkQuiet:
			return err
		case len(open) > 0:
			address, _, _ := strings.Cut(slices.Min(open), "?") // the query may hold credentials
			return p.timedOut("%s still open, such as %s", render.Count(len(open), "request"), render.Quote(address))
		}
		return p.timedOut("the page is still loading or making requests")
	})
}
