package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/resourceset"
)

const (
	staticTextURI   = "test://static-text"
	staticBinaryURI = "test://static-binary"
	watchedURI      = "test://watched-resource"
	recordTemplate  = "test://template/{id}/data"
)

func (s *server) resourceEntries() []resourceset.Entry {
	image, _ := picture().Data.Decode() // it was just encoded
	ids := make([]string, 250)          // more than one result may hold
	for i := range ids {
		ids[i] = strconv.Itoa(i + 1)
	}
	return []resourceset.Entry{
		resourceset.Fixed(staticTextURI, "static-text", "A line of text.", "This line never changes.").MIMEType("text/plain"),
		resourceset.Fixed(staticBinaryURI, "static-binary", "A small picture.", image).MIMEType("image/png"),
		resourceset.Func(watchedURI, "watched", "Changes with test_trigger_resource_update.", s.readWatched).MIMEType("text/plain"),
		resourceset.Func(recordTemplate, "record", "A record that holds its own id.", readRecord).
			MIMEType("application/json").Complete("id", dispatch.CompleteFrom(ids...)),
	}
}

func (s *server) readWatched(context.Context, *dispatch.Call, struct{}) (string, error) {
	return fmt.Sprintf("Version %d.", s.watchedVersion.Load()), nil
}

type record struct {
	ID string `json:"id"`
}

func readRecord(_ context.Context, _ *dispatch.Call, r record) (string, error) {
	text, err := json.Marshal(r)
	return string(text), err
}
