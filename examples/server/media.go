package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// picture returns a black square.
func picture() *mcptypes.ImageContent {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8))) // fails only for an empty image or a writer that can fail
	return &mcptypes.ImageContent{MIMEType: "image/png", Data: codec.EncodeBase64(file.Bytes())}
}

// sound returns 10 ms of silence, as 8-bit mono PCM.
func sound() *mcptypes.AudioContent {
	const pcm, channels, rate, bytesPerSample = 1, 1, 8000, 1
	le := binary.LittleEndian
	chunk := func(id string, body []byte) []byte {
		return append(le.AppendUint32([]byte(id), uint32(len(body))), body...)
	}
	format := le.AppendUint16(le.AppendUint16(nil, pcm), channels)
	format = le.AppendUint32(le.AppendUint32(format, rate), rate*bytesPerSample)
	format = le.AppendUint16(le.AppendUint16(format, bytesPerSample), 8*bytesPerSample)
	samples := bytes.Repeat([]byte{0x80}, rate/100)
	file := chunk("RIFF", bytes.Join([][]byte{[]byte("WAVE"), chunk("fmt ", format), chunk("data", samples)}, nil))
	return &mcptypes.AudioContent{MIMEType: "audio/wav", Data: codec.EncodeBase64(file)}
}

func textContents(uri, mimeType, text string) *mcptypes.TextResourceContents {
	return &mcptypes.TextResourceContents{URI: uri, MIMEType: &mimeType, Text: text}
}
