package findings

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mcpwire/mcpwire/internal/peertext"
)

// annotation returns the workflow command by which GitHub Actions marks a line.
func annotation(f Finding) string {
	command := string(f.Severity)
	if f.Severity == SeverityNote {
		command = "notice"
	}
	properties := "title=" + escapeProperty("mcpwire "+string(f.Rule))
	if f.inFile() {
		properties = fmt.Sprintf("file=%s,line=%d,%s", escapeProperty(filepath.ToSlash(filepath.Clean(f.File))), f.Line, properties)
	}
	return fmt.Sprintf("::%s %s::%s", command, properties, escapeData(f.detail()))
}

// escapeData leaves no line break, so a peer's text cannot start a command of its own.
func escapeData(text string) string {
	return strings.ReplaceAll(peertext.Printable(text), "%", "%25")
}

func escapeProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeData(text))
}
