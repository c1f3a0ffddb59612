package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"sync"

	"github.com/mcpwire/mcpwire/compare/bench/books"
)

// Ids start here, so that they all have one length and occur nowhere else in a reply.
const (
	firstID  = 700_000_000
	idDigits = 9
)

func callBooks(id int, query string, limit int) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,`+
		`"arguments":{"query":%q,"format":"paperback","subjects":["sailing","history"],"limit":%d},`+
		`"_meta":{"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientInfo":{"name":"reading-list","version":"3.2.0"},`+
		`"io.modelcontextprotocol/clientCapabilities":{"elicitation":{"form":{}}}}}}`, id, books.Tool.Name, query, limit, revision)
}

type bookReply struct {
	ID     int
	Error  *struct{ Message string }
	Result struct {
		IsError           bool
		Content           []struct{ Text string }
		StructuredContent books.Found
	}
}

// A caller makes one kind of call, and checks every reply.
type caller struct {
	exchange exchange
	records  int
	nextID   int
	// The first reply is read in full. The others must be the same but for the id.
	beforeID, afterID []byte
}

func newCaller(e exchange, records int) (*caller, error) {
	c := &caller{exchange: e, records: records, nextID: firstID + 1}
	return c, e(1, func(int) []byte { return callBooks(firstID, "tides", records) }, c.checkFirst)
}

func (c *caller) checkFirst(frame []byte) error {
	var reply bookReply
	var inText books.Found
	want := books.Find(books.Search{Limit: c.records})
	if json.Unmarshal(frame, &reply) != nil || reply.ID != firstID || !reflect.DeepEqual(reply.Result.StructuredContent, want) ||
		len(reply.Result.Content) != 1 || json.Unmarshal([]byte(reply.Result.Content[0].Text), &inText) != nil || !reflect.DeepEqual(inText, want) {
		return fmt.Errorf("want %d books, both structured and as text, not %.400s", c.records, frame)
	}
	c.beforeID, c.afterID, _ = bytes.Cut(bytes.Clone(frame), []byte(strconv.Itoa(firstID)))
	return nil
}

func (c *caller) replySize() int { return len(c.beforeID) + idDigits + len(c.afterID) }

func (c *caller) call(n int) error {
	first, answered := c.nextID, make([]bool, n)
	c.nextID += n
	var mu sync.Mutex
	return c.exchange(n, func(i int) []byte { return callBooks(first+i, "tides", c.records) }, func(frame []byte) error {
		rest, starts := bytes.CutPrefix(frame, c.beforeID)
		digits, ends := bytes.CutSuffix(rest, c.afterID)
		id, _ := strconv.Atoi(string(digits))
		mu.Lock()
		defer mu.Unlock()
		if !starts || !ends || id < first || id >= first+n || answered[id-first] {
			return fmt.Errorf("an unexpected reply: %.400s", frame)
		}
		answered[id-first] = true
		return nil
	})
}

// checkValidates fails unless the server refuses both invalid arguments and its handler's invalid output.
func checkValidates(e exchange) error {
	for _, request := range [][]byte{callBooks(1, "tides", 101), callBooks(2, books.BadQuery, 1)} {
		err := e(1, func(int) []byte { return request }, func(frame []byte) error {
			var reply bookReply
			if json.Unmarshal(frame, &reply) != nil || reply.Error == nil && !reply.Result.IsError {
				return fmt.Errorf("want a refusal of %s, not %.400s", request, frame)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
