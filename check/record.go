package check

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/textproto"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/check/internal/transcript"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/tables"
)

// A Record is one thing that a recorder saw pass between a client and a server.
// A [Log] checks records as they come, and [Read] checks a file of their lines.
//
// On stdio, each line is a record. An HTTP exchange is a client's record with
// the Method, Header and body, a server's with the Status and Header, one for
// the response's body or for each event's data, and an End.
type Record struct {
	Time time.Time
	// Connection tells the conversations of one recording apart, and may be empty.
	// Over HTTP it names the endpoint, and the session's header does the rest.
	Connection string
	Sender     tables.Sender
	// Data is what was sent, whether or not it is a frame.
	Data []byte

	// Exchange numbers the HTTP request that this is a part of, or is zero.
	Exchange int
	// Method is that of the HTTP request, and Status that of its response.
	Method string
	Status int
	Header map[string][]string

	// End says that the sender closed the exchange, or without one its side of the connection.
	End bool
	// Dropped counts the records that the recorder had to leave out just before this one.
	Dropped int

	_ [0]func() // so that it can gain any field
}

const recordVersion = 1

// A recordLine is a record as it is stored. At most one of Frame, Text and Base64 is set.
type recordLine struct {
	Format     string              `json:"format"`
	Version    int                 `json:"version"`
	Time       time.Time           `json:"time,omitzero"`
	Connection string              `json:"connection,omitzero"`
	Sender     tables.Sender       `json:"sender,omitzero"`
	Exchange   int                 `json:"exchange,omitzero"`
	Method     string              `json:"method,omitzero"`
	Status     int                 `json:"status,omitzero"`
	Header     map[string][]string `json:"headers,omitzero"`
	Frame      json.RawMessage     `json:"frame,omitzero"`
	Text       string              `json:"text,omitzero"`
	Base64     []byte              `json:"base64,omitzero"`
	End        bool                `json:"end,omitzero"`
	Dropped    int                 `json:"dropped,omitzero"`
}

// AppendLine appends the record as one line of JSON. It leaves out the headers
// that the protocol does not use, credentials among them, and has a digest in
// place of the session's id.
func (r Record) AppendLine(dst []byte) ([]byte, error) {
	line := recordLine{
		Format: transcript.RecordFormat, Version: recordVersion, Time: r.Time, Connection: r.Connection, Sender: r.Sender,
		Exchange: r.Exchange, Method: r.Method, Status: r.Status, Header: protocolHeaders(r.Header), End: r.End, Dropped: r.Dropped,
	}
	switch {
	case len(r.Data) == 0:
	case !utf8.Valid(r.Data):
		line.Base64 = r.Data
	case checkSyntax(r.Data) == nil: // which has a lower limit on depth than the line's reader
		line.Frame = r.Data
	default:
		line.Text = string(r.Data)
	}
	out := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(line)
	return out.Bytes(), err
}

func protocolHeaders(all map[string][]string) map[string][]string {
	if all == nil {
		return nil
	}
	kept := map[string][]string{}
	for name, values := range all {
		switch name = textproto.CanonicalMIMEHeaderKey(name); {
		case name == headers.SessionID:
			for _, id := range values {
				kept[name] = append(kept[name], digestSessionID(id))
			}
		case strings.HasPrefix(name, headers.ParamPrefix),
			slices.Contains([]string{headers.ProtocolVersion, headers.Method, headers.Name, headers.LastEventID, "Accept", "Content-Type", "Content-Length", "Www-Authenticate"}, name):
			kept[name] = append(kept[name], values...)
		}
	}
	return kept
}

// digestSessionID keeps what the rules need: whether two ids are equal, and whether one is valid.
func digestSessionID(id string) string {
	sum := sha256.Sum256([]byte(id))
	if !isVisibleASCII(id) {
		return fmt.Sprintf("invalid %x", sum[:8])
	}
	return fmt.Sprintf("%x", sum[:8])
}

// A versionError is for a record that a later release wrote.
type versionError int

func (e versionError) Error() string {
	return fmt.Sprintf("the record has version %d, and this release reads version %d: update mcpwire", int(e), recordVersion)
}

func parseRecord(text []byte) (Record, error) {
	var line recordLine
	err := json.Unmarshal(text, &line)
	if line.Version > recordVersion {
		return Record{}, versionError(line.Version)
	}
	r := Record{
		Time: line.Time, Connection: line.Connection, Sender: line.Sender, Data: slices.Concat(line.Frame, []byte(line.Text), line.Base64),
		Exchange: line.Exchange, Method: line.Method, Status: line.Status, Header: line.Header, End: line.End, Dropped: line.Dropped,
	}
	return r, cmp.Or(err, checkSender(r.Sender))
}
