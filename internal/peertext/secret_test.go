package peertext

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestOverwriteBody(t *testing.T) {
	const secret, text, want = "abab/cd+e", `ababab/cd+e, abab\/cd+e, abab%2Fcd%2Be, abab/c`, `ab*********, **********, *************, abab/c`
	for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text)), iotest.DataErrReader(strings.NewReader(text))} {
		if err := iotest.TestReader(OverwriteBody(io.NopCloser(r), func() []string { return []string{secret} }), []byte(want)); err != nil {
			t.Error(err)
		}
	}
	if got := Overwrite(text, secret, "ab"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestOverwriteBodyFollowsNewSecrets(t *testing.T) {
	secrets := []string{"first-token"}
	parts := io.MultiReader(strings.NewReader("first-token, "), strings.NewReader("second-token."))
	body := OverwriteBody(io.NopCloser(parts), func() []string { return secrets })
	start := make([]byte, 64)
	n, _ := body.Read(start)
	secrets[0] = "second-token"
	rest, _ := io.ReadAll(body)
	if got := string(start[:n]) + string(rest); got != "***********, ************." {
		t.Errorf("got %s", got)
	}
}
