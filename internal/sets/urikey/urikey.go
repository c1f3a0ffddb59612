// Package urikey says when two URIs name one resource. It is dispatch.URIKey,
// for the generator too, which imports nothing generated.
package urikey

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// Of returns a URI without its percent-encoding, but for that of / ? # and %.
func Of(uri string) string {
	if !strings.Contains(uri, "%") {
		return uri
	}
	var key strings.Builder
	for {
		before, after, found := strings.Cut(uri, "%")
		key.WriteString(before)
		if !found {
			return key.String()
		}
		decoded, err := hex.DecodeString(after[:min(2, len(after))])
		uri = after
		if err != nil || len(decoded) == 0 {
			decoded = []byte("%") // a bare sign stands for itself
		} else {
			uri = after[2:]
		}
		if strings.Contains("/?#%", string(decoded)) {
			fmt.Fprintf(&key, "%%%X", decoded)
		} else {
			key.Write(decoded)
		}
	}
}
