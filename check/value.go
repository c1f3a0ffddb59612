package check

import (
	"errors"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/codec/genrt"
	"github.com/mcpwire/mcpwire/internal/protocol/shipped"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/schema/validate"
)

// checkType fails if the options name a type that their revision lacks.
func (k *checker) checkType() error {
	if k.opts.Type == "" {
		return nil
	}
	if k.opts.Revision == "" {
		return ErrNoRevision
	}
	err := k.validator.Value(k.opts.Revision, k.opts.Type, []byte("{}"))
	if _, isVerdict := errors.AsType[*validate.Error](err); isVerdict {
		return nil
	}
	return err
}

func checkSyntax(text []byte) error {
	return genrt.Decode("", text, genrt.Options{}, func(d *genrt.Decoder) { d.Skip() })
}

// checkValue checks a bare value of the options' type.
func (c *Conversation) checkValue(text []byte) {
	m, definition := &message{text: text, rev: c.revision()}, c.opts.Type
	value, generated := shipped.New(m.rev, definition)
	if !generated {
		c.checkWholeMessage(m)
		return
	}
	_, err := c.decode(m, "", text, func(text []byte, opts ...codec.Option) (codec.Value, error) {
		fresh, _ := shipped.New(m.rev, definition)
		return fresh, codec.Unmarshal(m.rev, text, fresh, opts...)
	})
	if err != nil {
		c.reportInvalidValue(m, "", definition, text, "", err)
	}
	switch value.(type) {
	case *mcptypes.Tool:
		c.checkTool(m.rev, text)
	case *mcptypes.ListToolsResult:
		c.checkTools(m.rev, "", text, nil)
	}
}

// checkWholeMessage checks a value whose definition has no Go type, by the schema alone.
func (c *Conversation) checkWholeMessage(m *message) {
	err := c.validator.Value(m.rev, c.opts.Type, m.text)
	if err != nil && !c.listFaults(m, "", err) {
		c.reportCodecFault(m, "", err)
	}
}
