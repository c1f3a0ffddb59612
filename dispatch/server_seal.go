package dispatch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
)

// A sealer protects requestState, which is a payload and its MAC in base64url
// with a dot between. The MAC also covers the user, the method and the params,
// so state fits no other call.
type sealer StateConfig

// sealed is the payload.
type sealed struct {
	Version int   `json:"version"`
	Expires int64 `json:"expires"` // Unix milliseconds
	roundState
	// RawState stands in for a state that JSON would change, as it is not UTF-8.
	RawState []byte `json:"rawState,omitzero"`
}

const sealVersion = 1

func (s *sealer) init(config StateConfig) error {
	*s = sealer(config)
	s.TTL = cmp.Or(s.TTL, 15*time.Minute)
	if len(s.Keys) == 0 {
		s.Keys = [][]byte{make([]byte, sha256.Size)}
		rand.Read(s.Keys[0])
	}
	for i, key := range s.Keys {
		if len(key) < sha256.Size {
			return fmt.Errorf("Config.State.Keys[%d] has %d bytes, and needs %d", i, len(key), sha256.Size)
		}
	}
	if s.TTL < 0 {
		return fmt.Errorf("Config.State.TTL is negative: %v", s.TTL)
	}
	return nil
}

func (s *sealer) seal(ctx context.Context, c *Call, carried roundState) (string, error) {
	contents := sealed{Version: sealVersion, Expires: time.Now().Add(s.TTL).UnixMilli(), roundState: carried}
	if state := carried.State; state != nil && strings.ToValidUTF8(*state, "") != *state {
		contents.State, contents.RawState = nil, []byte(*state)
	}
	text, err := json.Marshal(contents)
	if err != nil {
		return "", err
	}
	payload := base64.RawURLEncoding.EncodeToString(text)
	return payload + "." + s.macs(ctx, c, payload, s.Keys[:1])[0], nil
}

func (s *sealer) open(ctx context.Context, c *Call, state string) (roundState, error) {
	payload, signature, _ := strings.Cut(state, ".")
	if !slices.ContainsFunc(s.macs(ctx, c, payload, s.Keys), func(mac string) bool { return hmac.Equal([]byte(mac), []byte(signature)) }) {
		return roundState{}, Errorf(jsonrpc.CodeInvalidParams, "requestState is not what this server issued for this call")
	}
	var contents sealed
	text, err := base64.RawURLEncoding.DecodeString(payload)
	switch {
	case err != nil || json.Unmarshal(text, &contents) != nil || contents.Version != sealVersion:
		return roundState{}, Errorf(jsonrpc.CodeInvalidParams, "requestState is of another version: make the call again without it")
	case time.Now().UnixMilli() > contents.Expires:
		return roundState{}, Errorf(jsonrpc.CodeInvalidParams, "requestState has expired: make the call again without it")
	case contents.RawState != nil:
		contents.State = new(string(contents.RawState))
	}
	return contents.roundState, nil
}

// macs returns a MAC by each key. It covers a JSON array, which is never held in
// memory. The params are in one order, which a client need not keep, and without
// what changes in a retry.
func (s *sealer) macs(ctx context.Context, c *Call, payload string, keys [][]byte) (macs []string) {
	var principal []byte // nil for nobody, as in the state that earlier releases seal
	if name := c.Principal(ctx); name != "" || s.Principal != nil {
		principal = []byte(name)
	}
	var hashes []io.Writer
	for _, key := range keys {
		hashes = append(hashes, hmac.New(sha256.New, key))
	}
	head, _ := json.Marshal([]any{keyRequestState, principal, c.Method()}) // strings cannot fail, nor can a hash
	tail, _ := json.Marshal(payload)
	w := bufio.NewWriter(io.MultiWriter(hashes...))
	fmt.Fprintf(w, "%s,", head[:len(head)-len("]")])
	rawjson.WriteSorted(w, c.rawParams, keyMeta, keyRequestState, keyInputResponses)
	fmt.Fprintf(w, ",%s]", tail)
	w.Flush()
	for _, h := range hashes {
		macs = append(macs, base64.RawURLEncoding.EncodeToString(h.(hash.Hash).Sum(nil)))
	}
	return macs
}
