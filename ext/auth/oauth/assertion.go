package oauth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/asn1"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"time"
)

// signingAlgorithm returns a key's name in a JWT, or "" if it is not supported.
func signingAlgorithm(key crypto.Signer) string {
	switch public := key.Public().(type) {
	case *rsa.PublicKey:
		return "RS256"
	case *ecdsa.PublicKey:
		if public.Curve == elliptic.P256() {
			return "ES256"
		}
	}
	return ""
}

// signAssertion returns the JWT by which a client proves itself (RFC 7523). Its
// audience is the issuer, which unlike the token endpoint no other server can claim.
func signAssertion(key crypto.Signer, keyID, clientID, issuer string) (string, error) {
	header := map[string]any{"typ": "JWT", "alg": signingAlgorithm(key)}
	if keyID != "" {
		header["kid"] = keyID
	}
	now := time.Now()
	claims := map[string]any{"iss": clientID, "sub": clientID, "aud": issuer, "jti": rand.Text(), "iat": now.Unix(), "exp": now.Add(5 * time.Minute).Unix()}
	encode := func(part map[string]any) string {
		text, _ := json.Marshal(part) // strings and integers always encode
		return base64.RawURLEncoding.EncodeToString(text)
	}
	signed := encode(header) + "." + encode(claims)
	digest := sha256.Sum256([]byte(signed))
	signature, err := key.Sign(rand.Reader, digest[:], crypto.SHA256)
	if err == nil && header["alg"] == "ES256" {
		signature, err = fixedWidth(signature)
	}
	if err != nil {
		return "", fmt.Errorf("signing with the PrivateKey: %w", err)
	}
	return signed + "." + base64.RawURLEncoding.EncodeToString(signature), nil
}

// fixedWidth turns an ECDSA P-256 signature from ASN.1 to the form that a JWT has.
func fixedWidth(der []byte) ([]byte, error) {
	const width = 32
	var pair struct{ R, S *big.Int }
	if _, err := asn1.Unmarshal(der, &pair); err != nil || max(pair.R.BitLen(), pair.S.BitLen()) > 8*width {
		return nil, errors.New("the signature is not one of P-256")
	}
	return append(pair.R.FillBytes(make([]byte, width)), pair.S.FillBytes(make([]byte, width))...), nil
}
