package rawjson

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
)

// WriteSorted writes valid JSON as encoding/json would after reading it into maps
// and json.Numbers, but builds no tree: members are sorted, of a repeated one the
// last counts, and a string has one spelling. It leaves out the named members of
// the outermost object. Errors stay in w, for Flush.
func WriteSorted(w *bufio.Writer, text []byte, omit ...string) {
	s := sorter{w: w, text: text, containers: memberContainers(text)}
	s.value(spaceEnd(text, 0), omit)
}

type sorter struct {
	w    *bufio.Writer
	text []byte
	// containers lets an object's members be listed without reading them, which
	// would take time for each level that they are nested in.
	containers []extent
	members    []sortedMember // of all the open objects
}

type extent struct{ start, end int }

type sortedMember struct {
	name  []byte
	value int
}

// memberContainers lists the arrays and objects that are a member's value, in order.
func memberContainers(text []byte) (found []extent) {
	found = make([]extent, 0, bytes.Count(text, []byte(`":{`))+bytes.Count(text, []byte(`":[`))) // exact for compact text
	var open []int                                                                               // indexes in found, or -1
	var last byte
	for i := 0; i < len(text); i = spaceEnd(text, i+1) {
		switch c := text[i]; {
		case c == '"':
			i = min(StringEnd(text, i), len(text)) - 1
		case (c == '{' || c == '[') && last == ':':
			open, found = append(open, len(found)), append(found, extent{i, len(text)})
		case c == '{' || c == '[':
			open = append(open, -1)
		case (c == '}' || c == ']') && len(open) > 0:
			if index := open[len(open)-1]; index >= 0 {
				found[index].end = i + 1
			}
			open = open[:len(open)-1]
		}
		last = text[i]
	}
	return found
}

func (s *sorter) at(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

func (s *sorter) value(i int, omit []string) (end int) {
	switch s.at(i) {
	case '{':
		return s.object(i, omit)
	case '[':
		return s.array(i)
	}
	i = min(i, len(s.text))
	end = min(ValueEnd(s.text, i), len(s.text))
	if s.at(i) == '"' {
		s.writeString(unquote(s.text[i:end]))
	} else {
		s.w.Write(s.text[i:end])
	}
	return end
}

func (s *sorter) writeString(text []byte) {
	if slices.ContainsFunc(text, func(c byte) bool {
		return c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&'
	}) {
		quoted, _ := json.Marshal(string(text)) // a string cannot fail
		s.w.Write(quoted)
		return
	}
	s.w.WriteByte('"')
	s.w.Write(text)
	s.w.WriteByte('"')
}

func (s *sorter) array(i int) (end int) {
	for separator := byte('['); s.at(i) == separator; separator = ',' {
		s.w.WriteByte(separator)
		i = spaceEnd(s.text, s.value(spaceEnd(s.text, i+1), nil))
	}
	s.w.WriteByte(']')
	return i + 1
}

func (s *sorter) object(i int, omit []string) (end int) {
	base := len(s.members)
	for separator := byte('{'); s.at(i) == separator; separator = ',' {
		if i = spaceEnd(s.text, i+1); s.at(i) != '"' {
			break
		}
		nameEnd := min(StringEnd(s.text, i), len(s.text))
		m := sortedMember{unquote(s.text[i:nameEnd]), spaceEnd(s.text, spaceEnd(s.text, nameEnd)+1)}
		if !slices.Contains(omit, string(m.name)) {
			s.members = append(s.members, m)
		}
		i = spaceEnd(s.text, s.valueEnd(m.value))
	}
	members := s.members[base:]
	slices.SortFunc(members, func(a, b sortedMember) int { return cmp.Or(bytes.Compare(a.name, b.name), b.value-a.value) })
	s.w.WriteByte('{')
	for index, m := range slices.CompactFunc(members, func(a, b sortedMember) bool { return bytes.Equal(a.name, b.name) }) {
		if index > 0 {
			s.w.WriteByte(',')
		}
		s.writeString(m.name)
		s.w.WriteByte(':')
		s.value(m.value, nil)
	}
	s.w.WriteByte('}')
	s.members = s.members[:base]
	return i + 1
}

func (s *sorter) valueEnd(i int) int {
	if c := s.at(i); c == '{' || c == '[' {
		if index, found := slices.BinarySearchFunc(s.containers, i, func(e extent, i int) int { return e.start - i }); found {
			return s.containers[index].end
		}
	}
	return ValueEnd(s.text, i)
}
