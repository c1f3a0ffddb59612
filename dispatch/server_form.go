package dispatch

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcpwire/mcpwire/codec"
	"github.com/mcpwire/mcpwire/internal/peertext"
	"github.com/mcpwire/mcpwire/internal/rawjson"
	"github.com/mcpwire/mcpwire/jsonrpc"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// CheckAnswer returns an invalid-params error unless an accepted form fits its
// requestedSchema: the required fields, and each field's type, choices, bounds,
// pattern and format. From a form that was not accepted it removes any content.
//
// [Ask] and [Do] call it. Call it for an answer that comes another way, as from [Input].
func CheckAnswer(form *mcptypes.ElicitRequestFormParams, answer *mcptypes.ElicitResult) error {
	switch {
	case form == nil || answer == nil:
	case answer.Action != mcptypes.ElicitActionAccept:
		answer.Content = nil
	default:
		if name, err := checkFields(&form.RequestedSchema, answer.Content); err != nil {
			return Errorf(jsonrpc.CodeInvalidParams, "the answer does not fit the form: the field %s %v", peertext.Quote(name), err)
		}
	}
	return nil
}

// checkAnswer is CheckAnswer for a request of any kind.
func checkAnswer(params, result codec.Value) error {
	form, _ := params.(*mcptypes.ElicitRequestFormParams)
	answer, _ := result.(*mcptypes.ElicitResult)
	return CheckAnswer(form, answer)
}

// checkFields returns the first field that is at fault.
func checkFields(schema *mcptypes.RequestedSchema, content map[string]mcptypes.ElicitValue) (name string, err error) {
	for _, name := range schema.Required {
		if _, ok := content[name]; !ok {
			return name, errors.New("is required")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(content)) {
		definition, asked := schema.Properties[name]
		if !asked && string(schema.Extra.Get("additionalProperties")) == "false" {
			return name, errors.New("was not asked for")
		}
		if err := checkField(definition, content[name]); err != nil {
			return name, err
		}
	}
	return "", nil
}

func checkField(definition mcptypes.PrimitiveSchemaDefinition, value mcptypes.ElicitValue) error {
	if isNil(definition) {
		return nil
	}
	switch s := definition.(type) {
	case *mcptypes.BooleanSchema:
		if _, ok := value.AsBool(); !ok {
			return errors.New("must be true or false")
		}
	case *mcptypes.NumberSchema:
		return checkNumber(s, value)
	case *mcptypes.StringSchema:
		return checkString(s, value)
	case *mcptypes.UntitledSingleSelectEnumSchema:
		return checkChoice(s.Enum, value)
	case *mcptypes.LegacyTitledEnumSchema:
		return checkChoice(s.Enum, value)
	case *mcptypes.TitledSingleSelectEnumSchema:
		return checkChoice(optionValues(s.OneOf), value)
	case *mcptypes.UntitledMultiSelectEnumSchema:
		return checkChoices(s.Items.Enum, s.MinItems, s.MaxItems, value)
	case *mcptypes.TitledMultiSelectEnumSchema:
		return checkChoices(optionValues(s.Items.AnyOf), s.MinItems, s.MaxItems, value)
	}
	return nil // an UnknownArm, which a lenient gateway passes on unread
}

func checkBounds[N int64 | float64](n N, least, most *N, unit string) error {
	switch {
	case least != nil && n < *least:
		return fmt.Errorf("must be at least %v%s", *least, unit)
	case most != nil && n > *most:
		return fmt.Errorf("must be at most %v%s", *most, unit)
	}
	return nil
}

func checkNumber(s *mcptypes.NumberSchema, value mcptypes.ElicitValue) error {
	n, ok := value.AsNumber()
	if !ok || math.IsInf(n, 0) {
		return errors.New("must be a number")
	}
	if _, whole := value.AsInt(); !whole && s.Type == mcptypes.NumberTypeInteger {
		return errors.New("must be an integer of at most 64 bits")
	}
	return checkBounds(n, s.Minimum, s.Maximum, "")
}

func checkString(s *mcptypes.StringSchema, value mcptypes.ElicitValue) error {
	text, ok := value.AsString()
	if !ok {
		return errors.New("must be a string")
	}
	if err := checkBounds(int64(utf8.RuneCountInString(text)), s.MinLength, s.MaxLength, " characters long"); err != nil {
		return err
	}
	if !hasFormat(text, s.GetFormat()) {
		return fmt.Errorf("must have the format %s", s.GetFormat())
	}
	// Only the prose of 2025-11-25 has pattern. One that is beyond package regexp is left to the client.
	if source := rawjson.Text(s.Extra.Get("pattern")); source != "" {
		if pattern, err := regexp.Compile(source); err == nil && !pattern.MatchString(text) {
			return fmt.Errorf("must match %s", peertext.Quote(source))
		}
	}
	return nil
}

func hasFormat(text string, format mcptypes.StringFormat) bool {
	var err error
	switch format {
	case mcptypes.StringFormatDate:
		_, err = time.Parse(time.DateOnly, text)
	case mcptypes.StringFormatDateTime:
		_, err = time.Parse(time.RFC3339, strings.ToUpper(text))
	case mcptypes.StringFormatURI:
		uri, err := url.Parse(text)
		return err == nil && uri.IsAbs()
	case mcptypes.StringFormatEmail:
		// Only the outline: net/mail would make every stdio server link package net.
		at := strings.LastIndexByte(text, '@')
		return 0 < at && at < len(text)-1 && !strings.ContainsAny(text, " \t\r\n")
	}
	return err == nil
}

func optionValues(options []mcptypes.EnumOption) (values []string) {
	for _, option := range options {
		values = append(values, option.Const)
	}
	return values
}

func checkChoice(offered []string, value mcptypes.ElicitValue) error {
	if text, ok := value.AsString(); !ok || !slices.Contains(offered, text) {
		return fmt.Errorf("must be one of %s", peertext.Quote(list(offered)))
	}
	return nil
}

func checkChoices(offered []string, least, most *int64, value mcptypes.ElicitValue) error {
	chosen, ok := value.AsStrings()
	if !ok || slices.ContainsFunc(chosen, func(text string) bool { return !slices.Contains(offered, text) }) {
		return fmt.Errorf("must be a list of some of %s", peertext.Quote(list(offered)))
	}
	return checkBounds(int64(len(chosen)), least, most, " items long")
}
