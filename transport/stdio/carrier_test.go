package stdio_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/mcpwire/mcpwire/transport/stdio"
)

func TestReceiverMayKeepFrames(t *testing.T) {
	want := []string{`{"first":1}`, `{"second":2}`, `{"third":3}`}
	_, unread := io.Pipe()
	carrier := stdio.NewCarrier(iotest.OneByteReader(strings.NewReader(strings.Join(want, "\n"))), unread, stdio.CarrierOptions{})
	defer carrier.Close()
	var kept [][]byte
	ended := make(chan error)
	carrier.Start(func(frame []byte) { kept = append(kept, frame) }, func(err error) { ended <- err })
	<-ended
	if !slices.EqualFunc(kept, want, func(frame []byte, want string) bool { return string(frame) == want }) {
		t.Errorf("got %s, want %s", kept, want)
	}
}
