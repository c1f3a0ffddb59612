// Package httpclient makes the requests of both HTTP transports' carriers.
package httpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/mcpwire/mcpwire/codec"
)

// A Client makes requests to one server.
type Client struct {
	// MaxBytes limits a frame from the server.
	MaxBytes int

	client http.Client
	owned  *http.Transport // nil if the client's is another's
	header http.Header
}

// New checks the endpoint, and applies the defaults of streamable.CarrierOptions to the other arguments.
func New(endpoint string, client *http.Client, header http.Header, maxBytes int) (*Client, error) {
	if u, err := url.Parse(endpoint); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("the endpoint must be an http or https URL, such as http://localhost:8080/mcp")
	}
	c := &Client{header: http.Header{}, MaxBytes: cmp.Or(max(maxBytes, 0), codec.DefaultMaxBytes)}
	setHeaders(c.header, header)
	if client != nil {
		c.client = *client
	} else if shared, ok := http.DefaultTransport.(*http.Transport); ok {
		c.owned = shared.Clone()
		c.owned.MaxIdleConnsPerHost = c.owned.MaxIdleConns // there is one host
		c.client.Transport = c.owned
	}
	if c.client.CheckRedirect == nil {
		c.client.CheckRedirect = stayOnEndpoint
	}
	return c, nil
}

// stayOnEndpoint keeps credentials and session ids from other hosts, and a POST from becoming a GET.
func stayOnEndpoint(next *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	if first := via[0]; len(via) > maxRedirects || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
		return http.ErrUseLastResponse
	}
	return nil
}

func setHeaders(dst, src http.Header) {
	for name, values := range src.Clone() {
		dst[http.CanonicalHeaderKey(name)] = values
	}
}

// Do makes a request with the client's headers, and over them each of the sets in turn.
func (c *Client) Do(ctx context.Context, method, url string, body []byte, sets ...http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = c.header.Clone()
	for _, set := range sets {
		setHeaders(req.Header, set)
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	return c.client.Do(req)
}

// Close closes the idle connections, unless they are another's.
func (c *Client) Close() {
	if c.owned != nil {
		c.owned.CloseIdleConnections()
	}
}

// Succeeded reports a status of 2xx.
func Succeeded(resp *http.Response) bool { return resp.StatusCode/100 == 2 }

// ErrorBody reads the first MiB of a response that holds no frames.
func ErrorBody(resp *http.Response) []byte {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20)) // the status says enough without it
	return body
}
