package peertext

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

// minSecret is the length below which a secret would match other text by chance.
const minSecret = 8

// Overwrite replaces with asterisks each secret that a peer has repeated, and keeps the length.
func Overwrite(text string, secrets ...string) string {
	for _, spelling := range spellings(secrets) {
		text = strings.ReplaceAll(text, spelling, strings.Repeat("*", len(spelling)))
	}
	return text
}

// spellings returns each token as it is, and as JSON or a URL may have it.
func spellings(secrets []string) (all []string) {
	for _, secret := range secrets {
		if len(secret) >= minSecret {
			inURL := strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(secret, "/", "%2F"), "+", "%2B"), "=", "%3D")
			all = append(all, secret, strings.ReplaceAll(secret, "/", `\/`), inURL)
		}
	}
	return slices.Compact(all)
}

// OverwriteBody is [Overwrite] for a stream, whose secrets may change while it is read.
// It holds back only what may be the start of one.
func OverwriteBody(body io.ReadCloser, secrets func() []string) io.ReadCloser {
	return &overwritingBody{ReadCloser: body, secrets: secrets}
}

type overwritingBody struct {
	io.ReadCloser
	secrets        func() []string
	known, spelled []string // the last secrets, and their spellings
	pending        []byte
	ready          int // how much of pending may be passed on
	err            error
}

func (b *overwritingBody) Read(p []byte) (int, error) {
	for b.ready == 0 && b.err == nil && len(p) > 0 {
		var n int
		n, b.err = b.ReadCloser.Read(p)
		b.pending = append(b.pending, p[:n]...)
		b.ready = len(b.pending)
		if secrets := b.secrets(); !slices.Equal(secrets, b.known) {
			b.known, b.spelled = slices.Clone(secrets), spellings(secrets)
		}
		for _, spelling := range b.spelled {
			b.overwrite(spelling)
		}
	}
	if b.ready == 0 {
		return 0, b.err
	}
	n := copy(p, b.pending[:b.ready])
	b.pending, b.ready = b.pending[n:], b.ready-n
	return n, nil
}

// overwrite hides a spelling in what is pending, and holds back an end that may be its start.
func (b *overwritingBody) overwrite(spelling string) {
	if secret := []byte(spelling); bytes.Contains(b.pending, secret) {
		b.pending = bytes.ReplaceAll(b.pending, secret, bytes.Repeat([]byte("*"), len(secret)))
	}
	for i := max(0, len(b.pending)-len(spelling)); i < b.ready && b.err == nil; i++ {
		if rest := b.pending[i:]; spelling[:len(rest)] == string(rest) {
			b.ready = i
		}
	}
}
