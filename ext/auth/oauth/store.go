package oauth

import (
	"context"
	"encoding/json"
	"fmt"

	"golang.org/x/oauth2"

	"github.com/mcpwire/mcpwire/internal/protocol/resourceurl"
)

// A Store keeps what a [Transport] has obtained from one run to the next, as a
// keychain does. The data holds secrets, and belongs to one user of one client.
// Its format is the package's own, and every later release reads it.
type Store interface {
	// Load returns what was last saved for the server, or nil.
	Load(ctx context.Context, server string) ([]byte, error)
	Save(ctx context.Context, server string, data []byte) error
}

const stateVersion = 1

// state is all that a Transport knows of its server. One that is in use is never changed.
type state struct {
	Version       int          `json:"version"`
	Resource      string       `json:"resource"`
	Issuer        string       `json:"issuer"`
	TokenEndpoint string       `json:"token_endpoint"`
	Client        client       `json:"client"`
	Scopes        []string     `json:"scopes,omitzero"` // that were asked for
	Token         oauth2.Token `json:"token,omitzero"`

	refreshed bool // the token came from a refresh token
}

// load returns the stored state, or the one given if there is none.
func (t *Transport) load(ctx context.Context, otherwise *state) (*state, error) {
	if t.config.Store == nil {
		return otherwise, nil
	}
	data, err := t.config.Store.Load(ctx, resourceurl.Canonical(t.server))
	if err != nil {
		return nil, fmt.Errorf("loading from the Store: %w", err)
	}
	if len(data) == 0 {
		return otherwise, nil
	}
	stored := new(state)
	if json.Unmarshal(data, stored) != nil || stored.Version != stateVersion { // the error might quote a secret
		return nil, fmt.Errorf("the Store's data is damaged, or not of version %d", stateVersion)
	}
	return stored, nil
}

// save puts a copy of s to use, even if the Store fails: a refresh token may be good only once.
func (t *Transport) save(ctx context.Context, s state) error {
	s.Version = stateVersion
	t.state.Store(&s)
	if t.config.Store == nil {
		return nil
	}
	data, err := json.Marshal(s)
	if err == nil {
		err = t.config.Store.Save(context.WithoutCancel(ctx), resourceurl.Canonical(t.server), data)
	}
	t.unsaved = err != nil
	if err != nil {
		return fmt.Errorf("saving to the Store: %w", err)
	}
	return nil
}
