package peertext

import (
	"bytes"
	"io"
	"strings"
)

// minSecret is the length below which a secret would match other text by chance.
const minSecret = 8

// Overwrite replaces with asterisks each secret that a peer has repeated, and keeps the length.
func Overwrite(text string, secrets ...string) string {
	for _, secret := range secrets {
		for _, spelling := range spellings(secret) {
			text = strings.ReplaceAll(text, spelling, strings.Repeat("*", len(spelling)))
		}
	}
	return text
}

// spellings returns a token as it is, and as JSON or a URL may have it.
func spellings(secret string) []string {
	if len(secret) < minSecret {
		return nil
	}
	return []string{secret, strings.ReplaceAll(secret, "/", `\/`), strings.NewReplacer("/", "%2F", "+", "%2B", "=", "%3D").Replace(secret)}
}

// OverwriteBody is [Overwrite] for a stream. It holds back only what may be the start of the secret.
func OverwriteBody(body io.ReadCloser, secret string) io.ReadCloser {
	return &overwritingBody{ReadCloser: body, spellings: spellings(secret)}
}

type overwritingBody struct {
	io.ReadCloser
	spellings []string
	pending   []byte
	ready     int // how much of pending may be passed on
	err       error
}

func (b *overwritingBody) Read(p []byte) (int, error) {
	for b.ready == 0 && b.err == nil && len(p) > 0 {
		var n int
		n, b.err = b.ReadCloser.Read(p)
		b.pending = append(b.pending, p[:n]...)
		b.ready = len(b.pending)
		for _, spelling := range b.spellings {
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
