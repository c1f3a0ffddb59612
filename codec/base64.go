package codec

import "encoding/base64"

// Base64 is binary data in the form that it has on the wire. The codec neither
// decodes nor checks it, so a program that only passes it on pays for neither.
type Base64 string

// EncodeBase64 returns data in standard, padded base64.
func EncodeBase64(data []byte) Base64 { return Base64(base64.StdEncoding.EncodeToString(data)) }

// Decode returns the data. Padding is optional, since some peers leave it out.
func (b Base64) Decode() ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(string(b))
	if err != nil {
		if data, rawErr := base64.RawStdEncoding.DecodeString(string(b)); rawErr == nil {
			return data, nil
		}
		return nil, err
	}
	return data, nil
}
