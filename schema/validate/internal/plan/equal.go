package plan

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/rawjson"
)

// constants returns the values that both "const" and "enum" allow, if s has either.
func constants(s *jsonschema.Schema) (values []any, limited bool) {
	switch {
	case s.Const == nil && s.Enum == nil:
		return nil, false
	case s.Const == nil:
		return s.Enum.Values, true
	}
	key := jsonvalue.Key(*s.Const)
	if s.Enum != nil && !slices.ContainsFunc(s.Enum.Values, func(value any) bool { return jsonvalue.Key(value) == key }) {
		return nil, true
	}
	return []any{*s.Const}, true
}

// limitTo has n accept only the kinds, strings and numbers among values. It
// returns the arrays and objects, which are for its logic to compare.
func (n *node) limitTo(values []any) (containers []any) {
	var kinds kindSet
	for _, value := range values {
		switch value := value.(type) {
		case nil:
			kinds |= kindNull
		case bool:
			kinds |= kindByFirstByte[strconv.FormatBool(value)[0]]
		case string:
			if n.text == nil {
				n.text = &textRules{length: anyCount}
			}
			if kinds&kindString == 0 {
				n.text.values = map[string]bool{}
			}
			kinds |= kindString
			n.text.values[value] = true
			if n.text.pattern == nil && n.text.length == anyCount {
				n.text.spelled.add(value, "")
			}
		case json.Number:
			if n.number == nil {
				n.number = new(numberRules)
			}
			if kinds&kindNumber == 0 {
				n.number.values = map[float64][]constant{}
			}
			kinds |= kindNumber
			k := newConstant(string(value))
			n.number.values[k.nearest] = append(n.number.values[k.nearest], k)
		case []any:
			kinds, containers = kinds|kindArray, append(containers, value)
		case map[string]any:
			kinds, containers = kinds|kindObject, append(containers, value)
		}
	}
	n.kinds &= kinds
	return containers
}

func (c *Checker) equalsAny(values []any, i int) bool {
	return slices.ContainsFunc(values, func(value any) bool { return c.equal(value, i) != failed })
}

// equal returns the end of the well-formed value at i, if that equals want.
func (c *Checker) equal(want any, i int) (end int) {
	c.spend(1)
	kind := kindByFirstByte[c.data[i]]
	switch want := want.(type) {
	case nil:
		return c.word(i, "null")
	case bool:
		return c.word(i, strconv.FormatBool(want))
	case string:
		if kind == kindString {
			if text, end := c.text(i); string(text) == want {
				return end
			}
		}
	case json.Number:
		if kind == kindNumber {
			var n number
			end = c.scanNumber(&n, i)
			if string(n.text) == string(want) || rawjson.ParseDecimal(string(n.text)) == rawjson.ParseDecimal(string(want)) {
				return end
			}
		}
	case []any:
		if kind == kindArray {
			return c.equalArray(want, i)
		}
	case map[string]any:
		if kind == kindObject {
			return c.equalObject(want, i)
		}
	}
	return failed
}

func (c *Checker) equalArray(want []any, i int) (end int) {
	i, more := c.open(i, ']')
	for ; more && len(want) > 0; want = want[1:] {
		if end = c.equal(want[0], i); end == failed {
			return failed
		}
		i, more = c.next(end)
	}
	if more || len(want) > 0 {
		return failed
	}
	return i + 1
}

func (c *Checker) equalObject(want map[string]any, i int) (end int) {
	count := 0
	i, more := c.open(i, '}')
	for ; more; count++ {
		name, value := c.name(i)
		member, known := want[string(name)]
		if !known {
			return failed
		}
		if end = c.equal(member, value); end == failed {
			return failed
		}
		i, more = c.next(end)
	}
	if count < len(want) {
		return failed
	}
	return i + 1
}

// hash reads the well-formed value at i. Equal values have equal hashes.
func (c *Checker) hash(i int) (hash uint64, end int) {
	c.spend(1)
	kind := kindByFirstByte[c.data[i]]
	hash = uint64(kind)
	switch kind {
	case kindString:
		text, end := c.text(i)
		return maphash.Bytes(seed, text), end
	case kindNumber:
		var n number
		end = c.scanNumber(&n, i)
		return maphash.Comparable(seed, n.nearest()), end
	case kindArray:
		i, more := c.open(i, ']')
		for more {
			item, end := c.hash(i)
			hash = maphash.Comparable(seed, [2]uint64{hash, item})
			i, more = c.next(end)
		}
		return hash, i + 1
	case kindObject:
		i, more := c.open(i, '}')
		for more {
			name, value := c.name(i)
			nameHash := maphash.Bytes(seed, name)
			member, end := c.hash(value)
			hash += maphash.Comparable(seed, [2]uint64{nameHash, member}) // a sum has no order
			i, more = c.next(end)
		}
		return hash, i + 1
	}
	return hash, c.valueEnd(i)
}
