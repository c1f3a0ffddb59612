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
