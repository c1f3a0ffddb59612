package replicas

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/tasks"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
)

var toolsAndNote = mcptypes.SubscriptionFilter{ToolsListChanged: new(true), ResourceSubscriptions: []string{"notes://a%20b"}}

func (r *replica) updated(t *testing.T, uri string) {
	if err := dispatch.Publish(t.Context(), r.Router, tables.ResourceUpdated, &mcptypes.ResourceUpdatedNotificationParams{URI: uri}); err != nil {
		t.Fatal(err)
	}
}

func TestChangeReachesEachListenerOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(cluster)
		a, b := shared.start(t, tasks.Config{}), shared.start(t, tasks.Config{})
		var listeners []*listener
		for _, r := range []*replica{a, b} {
			listeners = append(listeners, must(r.dial(t, modern, "").listen(toolsAndNote)), must(r.dial(t, core, "").listen(toolsAndNote)))
		}
		synctest.Wait()
		a.updated(t, "notes://other")
		a.updated(t, "notes://a b")
		if err := dispatch.Publish(t.Context(), a.Router, tables.ToolListChanged, nil); err != nil {
			t.Fatal(err)
		}
		for _, l := range listeners {
			l.wants("notes://a%20b", tables.MethodToolListChanged)
		}
	})
}

func TestLostBusEndsListenStreams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := new(cluster).start(t, tasks.Config{})
		c := r.dial(t, modern, "")
		stream, legacy := must(c.listen(toolsAndNote)), must(r.dial(t, core, "").listen(toolsAndNote))
		r.goOffline()
		wantError(t, stream.Wait(), tables.CodeInternalError, "fetch afresh")
		_, err := c.listen(toolsAndNote)
		wantError(t, err, tables.CodeInternalError, "listen again later")
		if err := <-r.errors; !strings.Contains(err.Error(), "lost the bus") {
			t.Errorf("reported %v", err)
		}

		legacy.wants()
		r.offline.Store(false)
		stream = must(c.listen(toolsAndNote)) // it waits for the bus
		if heard := slices.Sorted(slices.Values(legacy.drain())); !slices.Equal(heard, []string{"notes://a%20b", tables.MethodToolListChanged}) {
			t.Errorf("the legacy client heard %q", heard)
		}
		r.updated(t, "notes://a b")
		stream.wants("notes://a%20b")
	})
}

func TestChangesWaitForTheBusOrAreKnownToBeLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(cluster)
		a, b := shared.start(t, tasks.Config{}), shared.start(t, tasks.Config{})
		stream := must(b.dial(t, modern, "").listen(toolsAndNote))
		whileMute := func(uris ...string) {
			a.mute.Store(true)
			for _, uri := range uris {
				a.updated(t, uri)
			}
			time.Sleep(time.Second)
			stream.wants()
			a.mute.Store(false)
			time.Sleep(3 * time.Second)
		}
		whileMute("notes://a b")
		stream.wants("notes://a%20b")
		whileMute("notes://" + strings.Repeat("x", 4<<20))
		wantError(t, stream.Wait(), tables.CodeInternalError, "fetch afresh")
	})
}

func TestMessagesOfOtherReleases(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(cluster)
		c := shared.start(t, tasks.Config{}).dial(t, modern, "")
		stream := must(c.listen(toolsAndNote))
		shared.send([]byte(`{"version":1,"from":"x","events":[{"method":"notifications/new"},{"topic":"new"},{"method":"notifications/tools/list_changed"}]}`))
		stream.wants(tables.MethodToolListChanged)
		for _, unreadable := range []string{`{"version":2}`, `?`, `{"version":1,"events":[{"method":"notifications/resources/updated"}]}`} {
			stream := must(c.listen(toolsAndNote))
			shared.send([]byte(unreadable))
			wantError(t, stream.Wait(), tables.CodeInternalError, "fetch afresh")
		}
	})
}
