package page

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/capture"
	"agent-attach/render"
)

const (
	// quietTime is how long nothing must change for the screen to count as settled.
	quietTime = 50 * time.Millisecond
	// lateEffect is how long an action that has changed nothing yet gets to do so.
	lateEffect = 500 * time.Millisecond
	// restlessTime is how long a screen that never rests is waited for after an action.
	restlessTime = 2500 * time.Millisecond
)

// Watcher sees whether the screen is changing. Clocks and spinners that were
// there before, or that only rewrite themselves, do not count.
type Watcher struct {
	page    *Page
	token   string
	traffic *traffic
	frames  map[string]*capture.Frame
}

// activity is what watched in settle.js returns.
type activity struct {
	Quiet     float64 `json:"quiet"` // in milliseconds
	Changes   int     `json:"changes"`
	Busy      bool    `json:"busy"`
	Scheduled bool    `json:"scheduled"` // the app has set a timer or asked for a frame
}

// Watch starts to watch the screen until the command ends.
func (p *Page) Watch(ctx context.Context) (*Watcher, error) {
	w := &Watcher{page: p, token: newToken(), traffic: p.watchTraffic(), frames: map[string]*capture.Frame{}}
	p.later(func(ctx context.Context) {
		for _, frame := range w.frames {
			p.tell(ctx, frame, "unwatch", w.token)
		}
	})
	return w, p.retry(ctx, func() error {
		_, err := w.look(ctx)
		return err
	})
}

// look sums up all frames, and starts to watch those that are new.
func (w *Watcher) look(ctx context.Context) (activity, error) {
	all := activity{Quiet: math.Inf(1)}
	err := w.page.eachFrame(ctx, func(frame *capture.Frame) error {
		var own activity
		err := w.page.call(ctx, frame, &own, "watched", w.token)
		if err != nil {
			return err
		}
		w.frames[frame.ID] = frame
		all = activity{min(all.Quiet, own.Quiet), all.Changes + own.Changes, all.Busy || own.Busy, all.Scheduled || own.Scheduled}
		return w.traffic.include(ctx, frame.Session)
	})
	// Last, so that a request which began while the page was being asked counts.
	open, quiet := w.traffic.state()
	all.Quiet, all.Busy = min(all.Quiet, quiet.Seconds()*1000), all.Busy || len(open) > 0
	return all, err
}

var errRestless = errors.New("the screen is still changing")

// rest waits until nothing has changed for a while, counting from now at the earliest.
func (w *Watcher) rest(ctx context.Context, quiet time.Duration, deadline time.Time) (activity, error) {
	return w.restSince(ctx, time.Now(), quiet, deadline)
}

func (w *Watcher) restSince(ctx context.Context, calm time.Time, quiet time.Duration, deadline time.Time) (seen activity, err error) {
	err = w.page.retryUntil(ctx, deadline, func() (err error) {
		for {
			if seen, err = w.look(ctx); err != nil {
				return err
			}
			if seen.Busy {
				calm = time.Now()
				return NotYet(errRestless)
			}
			left := quiet - min(time.Duration(seen.Quiet*float64(time.Millisecond)), time.Since(calm))
			if left <= 0 {
				return nil
			}
			if time.Now().After(deadline) {
				return errRestless
			}
			if err := Sleep(ctx, left); err != nil {
				return err
			}
		}
	})
	return seen, err
}

// After waits for the effects of an action. Each time that the screen is at
// rest it calls read, which reports whether it found any effect worth showing.
func (w *Watcher) After(ctx context.Context, read func() (bool, error)) error {
	p, began := w.page, time.Now()
	p.unlockInput()
	if done, err := w.readEarly(ctx, began, read); done || err != nil {
		return err
	}
	for calm := began; ; calm = time.Now() {
		seen, err := w.restSince(ctx, calm, quietTime, began.Add(restlessTime))
		restless := errors.Is(err, errRestless)
		if restless {
			w.noteRestless()
		} else if err != nil {
			return err
		}
		// A search answers when the typing has paused, whatever its field shows at once.
		if left := time.Until(began.Add(lateEffect)); p.leftText && seen.Scheduled && left > 0 {
			if err := Sleep(ctx, left); err != nil {
				return err
			}
			continue
		}
		// A diff also has what happened before the action, which is no reason to stop waiting for its own effect.
		untouched := seen.Changes == 0 && seen.Scheduled
		if effect, err := read(); err != nil || effect && !untouched || restless {
			return err
		}
		err = p.retryUntil(ctx, began.Add(lateEffect), func() error {
			if now, err := w.look(ctx); err != nil || now.Changes != seen.Changes || now.Busy {
				return err
			}
			return NotYet(errNothingToDo)
		})
		if errors.Is(err, errNothingToDo) {
			return nil
		}
		if err != nil || time.Since(began) > restlessTime {
			return err
		}
	}
}

func (w *Watcher) noteRestless() {
	if open, _ := w.traffic.state(); len(open) > 0 {
		address, _, _ := strings.Cut(slices.Min(open), "?")
		w.page.Note("after %s, the app was still waiting for %s", restlessTime, render.Shorten(render.NewRedactor(w.page.secrets.Scrub).Text(address), 100))
		return
	}
	w.page.Note("the screen was still changing after %s", restlessTime)
}

// readEarly reads the screen while the quiet time is still running, if the app
// has nothing scheduled. It reports whether that reading has an effect, and stands.
func (w *Watcher) readEarly(ctx context.Context, began time.Time, read func() (bool, error)) (bool, error) {
	before, err := w.look(ctx)
	if err != nil || before.Busy || before.Scheduled || before.Changes == 0 {
		return false, nil //nolint:nilerr // the page may be loading, which waiting copes with
	}
	if effect, err := read(); err != nil || !effect {
		return false, err
	}
	after, err := w.restSince(ctx, began, quietTime, began.Add(restlessTime))
	return err == nil && after.Changes == before.Changes && !after.Scheduled, nil
}

// WaitSettled waits until the screen is at rest.
func (p *Page) WaitSettled(ctx context.Context) error {
	err := p.settleBy(ctx, p.deadline)
	if errors.Is(err, errRestless) {
		return p.timedOut("%w", errRestless)
	}
	return err
}

// Settle is WaitSettled for a command that goes on even if the screen never rests.
func (p *Page) Settle(ctx context.Context) error {
	limit := min(restlessTime, p.Timeout/2)
	err := p.settleBy(ctx, time.Now().Add(limit))
	if errors.Is(err, errRestless) {
		p.Note("the screen was still changing after %s", limit)
		return nil
	}
	return err
}

func (p *Page) settleBy(ctx context.Context, deadline time.Time) error {
	// Longer than after an action, since what began before this call was not seen to.
	const quiet = 250 * time.Millisecond
	w, err := p.Watch(ctx)
	if err == nil {
		_, err = w.rest(ctx, quiet, deadline)
	}
	return err
}

// AfterTime is how long past its timeout a command may run in After.
const AfterTime = restlessTime + lateEffect
