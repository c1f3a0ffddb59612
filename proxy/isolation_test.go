package proxy

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/headers"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/internal/testutil/testenv"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

var seeds = flag.Int("seeds", 0, "the number of seeds for the test of random clients, in place of the default")

// dialInProcess reaches the proxy's HTTP side with no network, as a bubble of synctest needs.
func (r *rig) dialInProcess() dispatch.Carrier {
	carrier, err := streamable.NewCarrier("http://localhost/", streamable.CarrierOptions{Client: &http.Client{Transport: handlerTransport{r.proxy}}})
	must(r.t, err)
	return carrier
}

// A spy sees every frame that a client is sent.
type spy struct {
	dispatch.Carrier
	see func(frame []byte)
}

func (s spy) Start(receive func([]byte), fail func(error)) {
	s.Carrier.Start(func(frame []byte) { s.see(frame); receive(frame) }, fail)
}

func (s spy) Send(ctx context.Context, out dispatch.Outbound) error {
	if receive := out.Receive; receive != nil {
		out.Receive = func(frame []byte) bool { s.see(frame); return receive(frame) }
	}
	return s.Carrier.Send(ctx, out)
}

var secret = regexp.MustCompile(`secret-\d+\.`)

// Each client has a secret, which the server puts in logs, vendor notifications, questions and results.
func TestNoTextOfOneClientReachesAnother(t *testing.T) {
	for seed := range uint64(cmp.Or(*seeds, testenv.Size(1, 3))) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { runRandomClients(t, seed) })
		})
	}
}

func runRandomClients(t *testing.T, seed uint64) {
	var running sync.WaitGroup
	r := newScriptedRig(t, func(req scriptedRequest) {
		text := req.find("arguments", "text")
		pause, _ := time.ParseDuration(req.find("arguments", "pause"))
		time.Sleep(pause)
		req.log(text)
		req.send(`"method":"acme/hint","params":{"text":%q}`, text)
		answer := req.ask(text)
		if found := secret.FindString(answer); found != "" && found != text {
			t.Errorf("the call with %s got the answer %s", text, answer)
		}
		time.Sleep(pause)
		req.log(text)
		req.replyText(text + answer)
	}, func(c *Config) { c.MaxConnections, c.HTTP.MaxSessions, c.AnswerTimeout = 6, 20, time.Second })
	var answered, givenUp, logs atomic.Int32
	for i := range 20 {
		random, own := rand.New(rand.NewPCG(seed, uint64(i))), fmt.Sprintf("secret-%d.", i)
		see := func(frame []byte) {
			for _, found := range secret.FindAll(frame, -1) {
				if string(found) != own {
					t.Errorf("the client with %s was sent %s", own, frame)
				}
			}
			if rawjson.Text(rawjson.Find(frame, "method")) == tables.MethodLoggingMessage {
				logs.Add(1)
			}
		}
		running.Go(func() {
			for range 8 {
				text, err := callAtRandom(r, random, own, see)
				if err != nil {
					givenUp.Add(1)
				} else if strings.Count(text, own) == 2 {
					answered.Add(1)
				}
			}
		})
	}
	running.Wait()
	if answered.Load() < 20 || givenUp.Load() < 20 || logs.Load() < 20 {
		t.Errorf("too little happened: %d questions answered, %d calls given up, %d logs", answered.Load(), givenUp.Load(), logs.Load())
	}
	time.Sleep(time.Minute) // for what runs on
}

// callAtRandom connects in some way and makes a call, which it may cancel or hang up on.
func callAtRandom(r *rig, random *rand.Rand, own string, see func([]byte)) (string, error) {
	upTo := func(most time.Duration) time.Duration {
		return time.Duration(random.Int64N(int64(most/time.Millisecond))) * time.Millisecond
	}
	carrier := r.dialInProcess()
	if random.IntN(4) == 0 {
		carrier, _ = overStdio.serve(r.t, r.proxy.router)() // which cannot fail
	}
	client := dispatch.NewClient(nil, spy{carrier, see}, dispatch.ClientConfig{
		Info:      mcptypes.Implementation{Name: "user", Version: "1"},
		Revisions: []eras.Revision{[]eras.Revision{modern, modern, modern, legacy}[random.IntN(4)]},
		LogLevel:  []mcptypes.LoggingLevel{"", mcptypes.LoggingLevelInfo}[random.IntN(2)],
		Wire:      dispatch.WireConfig{OnError: func(context.Context, error) {}},
	})
	defer client.Close()
	if thinking := upTo(40 * time.Millisecond); random.IntN(4) > 0 {
		dispatch.Answer(client, tables.Elicit, func(context.Context, mcptypes.ElicitRequestParams) (*mcptypes.ElicitResult, error) {
			time.Sleep(thinking)
			return value[mcptypes.ElicitResult](r.t, `{"action":"accept","content":{"by":"`+own+`"}}`), nil
		})
	}
	ctx, cancel := context.WithCancel(r.t.Context())
	defer cancel()
	switch random.IntN(4) {
	case 0:
		defer time.AfterFunc(upTo(100*time.Millisecond), cancel).Stop()
	case 1:
		defer time.AfterFunc(upTo(100*time.Millisecond), func() { client.Close() }).Stop()
	}
	return (&user{Client: client}).call(ctx, "ask", fmt.Sprintf(`{"text":%q,"pause":"%v"}`, own, upTo(100*time.Millisecond)))
}

func TestAConnectionWithAnAbandonedCallServesNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		served := make(chan *script, 10)
		r := newScriptedRig(t, func(req scriptedRequest) {
			served <- req.script
			switch req.find("name") {
			case "slow":
				time.Sleep(5 * time.Second)
			case "endless":
				return
			}
			req.replyText("done")
		})
		u := newUser(t, r.dialInProcess(), modern, `{}`)
		serverOf := func(tool string) *script {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			_, _ = u.call(ctx, tool, "")
			synctest.Wait()
			return <-served
		}
		first := serverOf("slow")
		equal(t, serverOf("quick") == first, false)
		time.Sleep(5 * time.Second)
		equal(t, serverOf("endless") == first, true) // the late response has shown the call to be over
		time.Sleep(2 * sweepInterval)
		equal(t, first.ctx.Err(), context.Canceled)
		equal(t, serverOf("quick") == first, false)
		equal(t, r.dials.Load(), 2)
	})
}

func TestUnansweredQuestionsLockNobodyOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newScriptedRig(t, func(req scriptedRequest) { req.replyText(req.ask("{}")) }, func(c *Config) { c.MaxConnections = 1 })
		askWithoutAnswering(t, newUser(t, r.dialInProcess(), modern, `{"elicitation":{}}`))
		start := time.Now()
		got, err := newUser(t, r.dialInProcess(), modern, `{"elicitation":{}}`).call(t.Context(), "elicit", "")
		must(t, err)
		contains(t, got, "Ada")
		equal(t, time.Since(start), roomWait)
	})
}

func TestAFrozenServerIsReplaced(t *testing.T) {
	for _, rev := range []eras.Revision{legacy, modern} {
		synctest.Test(t, func(t *testing.T) {
			r := newScriptedRig(t, func(req scriptedRequest) {
				switch req.find("name") {
				case "freeze":
					req.freeze()
				case "count":
					req.replyText("counted")
				}
			}, func(c *Config) { c.Timeout = time.Minute })
			u := r.newUser(rev, overStdio)
			for i, tool := range []string{"endless", "freeze"} {
				_, err := u.call(t.Context(), tool, "")
				equal(t, rpcError(t, err).Message, "the upstream server did not answer in time")
				time.Sleep(pingTimeout + time.Second)
				got, err := u.call(t.Context(), "count", "")
				equal(t, fmt.Sprint(got, err), "counted<nil>")
				equal(t, r.dials.Load(), int32(i+1)) // one that answers its ping stays
			}
		})
	}
}

func TestProgressAndQuestionsPutOffTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newScriptedRig(t, func(req scriptedRequest) {
			for i := range 3 {
				time.Sleep(50 * time.Second)
				req.send(`"method":"notifications/progress","params":{"progressToken":%q,"progress":%d}`, req.find("_meta", "progressToken"), i)
			}
			answer := req.ask("{}")
			time.Sleep(50 * time.Second)
			req.replyText(answer)
		}, func(c *Config) { c.Timeout = time.Minute })
		u := r.newUser(legacy, overStdio)
		u.Fallback(func(ctx context.Context, method string, params codec.Value) (codec.Value, error) {
			time.Sleep(time.Hour)
			return u.answer(ctx, method, params)
		})
		got, err := u.call(t.Context(), "slow", "", dispatch.WithProgress(func(*mcptypes.ProgressNotificationParams) {}))
		must(t, err)
		contains(t, got, "Ada")
	})
}

// A stalledWriter's client reads nothing until release is closed.
type stalledWriter struct {
	*httptest.ResponseRecorder
	release chan struct{}
}

func (w stalledWriter) Write(p []byte) (int, error) {
	<-w.release
	return len(p), nil
}

func TestAStalledReaderDelaysNobody(t *testing.T) {
	flooded := make(chan struct{})
	r := newScriptedRig(t, func(req scriptedRequest) {
		if req.find("name") == "flood" {
			for i := range 10 {
				req.send(`"method":"notifications/progress","params":{"progressToken":%q,"progress":%d,"message":"%s"}`,
					req.find("_meta", "progressToken"), i, strings.Repeat("x", outboxBytes/8))
			}
			close(flooded)
		}
		req.replyText("done")
	})
	w := stalledWriter{httptest.NewRecorder(), make(chan struct{})}
	req := httptest.NewRequest(http.MethodPost, "http://localhost/", strings.NewReader(modernRequest("tools/call", `"name":"flood",`)))
	req.Header = http.Header{"Content-Type": {"application/json"}, headers.ProtocolVersion: {string(modern)}, headers.Method: {"tools/call"}, headers.Name: {"flood"}}
	var stalled sync.WaitGroup
	stalled.Go(func() { r.proxy.ServeHTTP(w, req) })
	<-flooded
	got, err := r.newUserWith(modern, overHTTP, `{}`).call(t.Context(), "quick", "")
	equal(t, fmt.Sprint(got, err), "done<nil>")
	equal(t, r.dials.Load(), 1)
	contains(t, r.log.String(), "does not read fast enough")
	close(w.release)
	stalled.Wait()
}
