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
	urlEscaper := strings.NewReplacer("/", "%2F", "+", "%2B", "=", "%3D")
	for _, secret := range secrets {
		if len(secret) >= minSecret {
			all = append(all, secret, strings.ReplaceAll(secret, "/", `\/`), urlEscaper.Replace(secret))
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
	secrets func() []string
	pending []byte
	ready   int // how much of pending may be passed on
	err     error
}

func (b *overwritingBody) Read(p []byte) (int, error) {
	for b.ready == 0 && b.err == nil && len(p) > 0 {
		var n int
		n, b.err = b.ReadCloser.Read(p)
		b.pending = append(b.pending, p[:n]...)
		b.ready = len(b.pending)
		for _, spelling := range spellings(b.secrets()) {
			b.pending = bytes.ReplaceAll(b.pending, []byte(spelling), bytes.Repeat([]byte("*"), len(spelling)))
			for i := max(0, len(b.pending)-len(spelling)); i < b.ready && b.err == nil; i++ {
				if rest := b.pending[i:]; spelling[:len(rest)] == string(rest) {
					b.ready = i
				}
			}
		}
	}
	if b.ready == 0 {
		return 0, b.err
	}
	n := copy(p, b.pending[:b.ready])
	b.pending, b.ready = b.pending[n:], b.ready-n
	return n, nil
}
