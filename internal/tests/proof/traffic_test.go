package proof

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A recorded is one line of traffic, with the verdict of an outside validator.
type recorded struct {
	frame
	place   string
	data    []byte
	message jsonrpc.Message
	want    verdict
}

func readLines(t *testing.T, name string) [][]byte {
	data, err := os.ReadFile(filepath.Join(testenv.DataDir(t), "traffic", name))
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Split(bytes.TrimSpace(data), []byte("\n"))
}

func readTraffic(t *testing.T) (all []recorded) {
	for _, row := range readLines(t, "EXPECT.tsv")[1:] {
		fields := strings.Split(string(row), "\t") // file, frames, invalid lines, why
		frames := readConversation(t, fields[0])
		if strconv.Itoa(len(frames)) != fields[1] {
			t.Fatalf("%s has %d frames, not %s", fields[0], len(frames), fields[1])
		}
		for i := range frames {
			if slices.Contains(strings.Split(fields[2], ","), strconv.Itoa(i+1)) {
				frames[i].want = invalid
			}
		}
		all = append(all, frames...)
	}
	return all
}

// readConversation pairs each response with the latest open request of its id.
func readConversation(t *testing.T, name string) (frames []recorded) {
	rev := eras.Revision(strings.Split(name, ".")[1])
	open := map[jsonrpc.ID][]recorded{}
	for i, line := range readLines(t, name) {
		m, err := jsonrpc.Parse(line)
		r := recorded{frame{rev: rev, sender: senderOf(rev, m.Method)}, name + ":" + strconv.Itoa(i+1), line, m, valid}
		if err != nil {
			t.Fatalf("%s: %v", r.place, err)
		}
		if last := len(open[m.ID]) - 1; m.Kind.IsResponse() && last >= 0 {
			request := open[m.ID][last]
			r.sender, r.request, open[m.ID] = request.sender.Peer(), request.data, open[m.ID][:last]
		} else if m.Kind == jsonrpc.KindRequest {
			open[m.ID] = append(open[m.ID], r)
		}
		frames = append(frames, r)
	}
	return frames
}

func TestTrafficGetsItsVerdicts(t *testing.T) {
	var seen tally
	for _, r := range readTraffic(t) {
		doc, _ := jsonvalue.Parse(r.data, codec.DefaultMaxDepth)
		got, err := judge(r.frame, r.data, doc.Root)
		if err != nil || got != r.want {
			t.Errorf("%s is %s, want %s: %v", r.place, got, r.want, err)
		}
		seen.add(string(got))
	}
	t.Log(seen.counts)
}

func TestInvalidResultsAreMended(t *testing.T) {
	mended := 0
	for _, r := range readTraffic(t) {
		if r.want != invalid || r.message.Kind != jsonrpc.KindResult {
			continue
		}
		repairs := 0
		b, err := r.body(r.message, codec.Lenient(func(codec.Repair) { repairs++ }))
		if err != nil || repairs == 0 {
			t.Errorf("%s: %d repairs, %v", r.place, repairs, err)
			continue
		}
		for _, rev := range eras.All() {
			lower, _ := mcptypes.Downgrade(rev, b.value)
			written, err := codec.Marshal(rev, lower)
			if err == nil {
				err = checkEncoding(rev, lower, written, nil)
			}
			if err != nil {
				t.Errorf("%s to %s: %v", r.place, rev, err)
			}
		}
		mended++
	}
	if t.Logf("%d results", mended); mended == 0 {
		t.Error("the traffic has no invalid result")
	}
}
