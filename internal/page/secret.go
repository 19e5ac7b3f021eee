package page

import (
	"context"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/capture"
	"agent-attach/refs"
)

// mask keeps the values of fields, and of any with their signatures, out of all later output.
func (p *Page) mask(ctx context.Context, fields []refs.Key, like []string) error {
	if len(withNew(p.saved.Masked, fields)) == len(p.saved.Masked) && len(withNew(p.saved.MaskedLike, like)) == len(p.saved.MaskedLike) {
		return nil
	}
	return p.mustSave(ctx, func(saved *refs.Page) {
		saved.Masked, saved.MaskedLike = latest(withNew(saved.Masked, fields), len(fields)), latest(withNew(saved.MaskedLike, like), len(like))
	})
}

// unmaskUnlessEchoed makes a terminal readable again if it took a secret as a password prompt does, without showing it.
func (p *Page) unmaskUnlessEchoed(ctx context.Context, terminal refs.Key, secret string) error {
	const slowestEcho, telling = time.Second, 4
	if err := Sleep(ctx, slowestEcho); err != nil {
		return err
	}
	dom, err := p.read(ctx)
	if err != nil || dom.Element(terminal) == nil {
		return err
	}
	e, start := dom.Element(terminal), []rune(significant(secret))
	if strings.Contains(significant(dom.Contents(e)), string(start[:min(telling, len(start))])) {
		p.Note("the terminal shows the secret, so its text is masked from now on")
		return nil
	}
	return p.mustSave(ctx, func(saved *refs.Page) {
		saved.Masked = slices.DeleteFunc(saved.Masked, func(key refs.Key) bool { return key == terminal })
		saved.MaskedLike = slices.DeleteFunc(saved.MaskedLike, func(like string) bool { return like == e.Signature() })
	})
}

func withNew[T comparable](known, more []T) []T {
	for _, item := range more {
		if !slices.Contains(known, item) {
			known = append(slices.Clip(known), item)
		}
	}
	return known
}

// latest drops the oldest of many items, which are of documents that are long gone.
func latest[T any](items []T, least int) []T {
	const most = 1000
	return items[max(0, len(items)-max(most, least)):]
}

// LearnSecrets reads the page if one of its documents has had a secret field. Secrets are never
// stored, so that is how a call learns what to mask wherever the app repeats one.
func (p *Page) LearnSecrets(ctx context.Context) error {
	if p.knowsSecrets || len(p.saved.Masked) == 0 {
		return nil
	}
	return p.retry(ctx, func() error {
		has := false
		err := p.eachFrame(ctx, func(frame *capture.Frame) error {
			has = has || p.maskedNodes(frame) != nil
			return nil
		})
		if err == nil && has {
			_, err = p.read(ctx)
		}
		return err
	})
}

// learnPasswords is LearnSecrets that also finds the password fields that no call has seen, as far as a script can reach.
func (p *Page) learnPasswords(ctx context.Context) error {
	if err := p.LearnSecrets(ctx); err != nil || p.knowsSecrets || p.Target.IsNode() {
		return err
	}
	return p.retry(ctx, func() error {
		searched := mayHavePassword(ctx, p.session)
		top, err := p.topFrame(ctx)
		if err == nil {
			_, err = p.secretFields(ctx, top, p.secrets.Add)
		}
		if err == nil && searched() {
			_, err = p.read(ctx)
		}
		return err
	})
}

// secretFields holds the fields of a frame that are known to be secret, and passes on their values and those of its password fields.
func (p *Page) secretFields(ctx context.Context, frame *capture.Frame, learn func(value string)) ([]any, error) {
	var values []string
	fields, err := p.resolve(ctx, frame, p.maskedNodes(frame)...)
	if err == nil {
		err = p.call(ctx, frame, &values, "secretsOf", fields...)
	}
	for _, value := range values {
		p.Secretive = true
		learn(value)
	}
	return fields, err
}

func (p *Page) isMasked(field refs.Key) bool { return slices.Contains(p.saved.Masked, field) }

func (p *Page) maskedNodes(frame *capture.Frame) []int {
	var nodes []int
	for _, key := range p.saved.Masked {
		if key.Doc == frame.Doc {
			nodes = append(nodes, key.Node)
		}
	}
	return nodes
}
