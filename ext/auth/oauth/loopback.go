package oauth

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
)

// A Loopback receives the user's browser on this machine when it comes back
// from the authorization server (RFC 8252). Several transports may share one.
type Loopback struct {
	show    func(url string)
	url     string
	server  *http.Server
	waiting sync.Map // a request's state to the chan url.Values for its response
	closed  chan struct{}
}

// ListenLoopback listens on a port of 127.0.0.1, or with 0 on any that is free.
// show is given each URL that the user is to visit, to print or to open.
func ListenLoopback(port int, show func(url string)) (*Loopback, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, fmt.Errorf("oauth: %w", err)
	}
	l := &Loopback{show: show, url: "http://" + listener.Addr().String() + "/callback", closed: make(chan struct{})}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /callback", l.receive)
	l.server = &http.Server{Handler: mux, ReadTimeout: 10 * time.Second}
	go func() {
		defer close(l.closed)
		l.server.Serve(listener) // Authorize reports its end
	}()
	return l, nil
}

// RedirectURL returns the value for [Config.RedirectURL].
func (l *Loopback) RedirectURL() string { return l.url }

// Authorize is the function for [Config.Authorize].
func (l *Loopback) Authorize(ctx context.Context, authorizationURL string) (url.Values, error) {
	u, err := url.Parse(authorizationURL)
	if err != nil {
		return nil, err
	}
	state, response := u.Query().Get("state"), make(chan url.Values, 1)
	l.waiting.Store(state, response)
	defer l.waiting.Delete(state)
	l.show(authorizationURL)
	select {
	case query := <-response:
		return query, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// receive ignores a response that nobody waits for, since any web page can send one.
func (l *Loopback) receive(w http.ResponseWriter, r *http.Request) {
	response, ok := l.waiting.LoadAndDelete(r.URL.Query().Get("state"))
	if !ok {
		http.Error(w, "This sign-in is not the one that the program is waiting for.", http.StatusBadRequest)
		return
	}
	const page = "You can close this page and return to the program.\n"
	w.Header().Set("Content-Length", strconv.Itoa(len(page)))
	io.WriteString(w, page)
	http.NewResponseController(w).Flush() // the program may exit at once
	response.(chan url.Values) <- r.URL.Query()
}

// Close stops listening.
func (l *Loopback) Close() error { return l.server.Close() }
