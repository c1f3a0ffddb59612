// Package gocode holds what the printers of Go have in common: the frame of a
// file, comments, and the parts of codec methods that are the same for any type.
package gocode

import (
	"bytes"
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/mcpwire/mcpwire/gen/internal/output"
)

// The packages that generated code imports.
const (
	Module          = "github.com/mcpwire/mcpwire"
	CodecPath       = Module + "/codec"
	DispatchPath    = Module + "/dispatch"
	ErasPath        = Module + "/eras"
	GenrtPath       = Module + "/codec/genrt"
	JSONRPCPath     = Module + "/jsonrpc"
	PromptsetPath   = Module + "/promptset"
	ResourcesetPath = Module + "/resourceset"
	TablesPath      = Module + "/tables"
	ToolsetPath     = Module + "/toolset"
	TypesPath       = Module + "/mcptypes"
)

// NewFile starts a generated file. The import path may be empty if the code
// never names its own package.
func NewFile(importPath, name string) *jen.File {
	f := jen.NewFilePathName(importPath, name)
	f.HeaderComment(output.Header)
	// An import whose name jennifer has not been told gets an alias.
	for _, p := range []string{CodecPath, DispatchPath, ErasPath, GenrtPath, JSONRPCPath, PromptsetPath, ResourcesetPath, TablesPath, ToolsetPath, TypesPath} {
		f.ImportName(p, path.Base(p))
	}
	return f
}

// Render returns a file's formatted source.
func Render(f *jen.File) ([]byte, error) {
	var source bytes.Buffer
	err := f.Render(&source)
	return source.Bytes(), err
}
