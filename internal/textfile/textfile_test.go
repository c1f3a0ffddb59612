package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
)

func encode(order binary.AppendByteOrder, s string) (data []byte) {
	for _, unit := range utf16.Encode([]rune(s)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

func TestEncodingsReadAlike(t *testing.T) {
	for _, text := range []string{"", "1", "{\"a\":\r\n\"é😀\ufffd\"}", "[" + strings.Repeat("😀", 3000)} {
		for _, saved := range []string{text, "\ufeff" + text} {
			for i, data := range [][]byte{[]byte(saved), encode(binary.LittleEndian, saved), encode(binary.BigEndian, saved)} {
				if got := Decode(data); string(got) != text {
					t.Errorf("encoding %d: Decode(%.20q) = %.20q", i, saved, got)
				}
				if err := iotest.TestReader(NewReader(iotest.OneByteReader(bytes.NewReader(data))), []byte(text)); err != nil {
					t.Errorf("encoding %d of %.20q: %.200v", i, saved, err)
				}
			}
		}
	}
}

func TestBrokenUTF16(t *testing.T) {
	for data, want := range map[string]string{
		"\xff\xfea\x00b":           "a\ufffd",
		"a\x00\x3d\xd8":            "a\ufffd",
		"\xfe\xff\xd8\x3d\x00\x61": "\ufffda",
	} {
		if got := Decode([]byte(data)); string(got) != want {
			t.Errorf("Decode(%q) = %q, want %q", data, got, want)
		}
	}
}

func TestReaderReturnsWhatHasArrived(t *testing.T) {
	arrived := bytes.NewReader(encode(binary.BigEndian, "{}\n"))
	later := &watchedReader{}
	buf := make([]byte, 100)
	n, err := NewReader(io.MultiReader(arrived, later)).Read(buf)
	if string(buf[:n]) != "{}\n" || err != nil || later.read {
		t.Errorf("Read = %q, %v; waited for more: %v", buf[:n], err, later.read)
	}
}

type watchedReader struct{ read bool }

func (w *watchedReader) Read([]byte) (int, error) {
	w.read = true
	return 0, io.EOF
}

func TestPosition(t *testing.T) {
	text := []byte("a\r\né=\rb\nc")
	for offset, want := range map[int][2]int{-1: {1, 1}, 2: {1, 3}, 3: {2, 1}, 5: {2, 2}, 7: {3, 1}, 99: {4, 2}} {
		if line, column := Position(text, offset); [2]int{line, column} != want {
			t.Errorf("Position(%d) = %d:%d, want %v", offset, line, column, want)
		}
	}
}

func ExampleDecode() {
	fmt.Printf("%s\n", Decode([]byte("\xff\xfe{\x00}\x00")))
	// Output: {}
}
