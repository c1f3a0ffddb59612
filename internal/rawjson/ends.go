package rawjson

import "bytes"

// StringEnd returns the offset after the string whose opening quote is at
// start. If the string never ends, the offset is beyond the text.
func StringEnd(text []byte, start int) int {
	for i := start + 1; ; i++ {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			return len(text) + 1
		}
		i += n
		slashes := 0
		for text[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i + 1
		}
	}
}

// ValueEnd returns the offset after the value that starts at i. If the text is
// cut short, the offset may be beyond it.
func ValueEnd(text []byte, i int) int {
	for i < len(text) {
		switch text[i] {
		case '"':
			i = StringEnd(text, i)
		case '{', '[':
			i = containerEnd(text, i)
		case ',', '}', ']', ' ', '\t', '\r', '\n':
			return i
		default:
			i++
		}
	}
	return i
}

// containerEnd is a loop of its own because it has fewer bytes to look for.
func containerEnd(text []byte, i int) int {
	for depth := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = StringEnd(text, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return i
}

func spaceEnd(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}
