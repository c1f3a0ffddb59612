package main

import (
	"fmt"
	"go/types"
	"strings"
)

// A description has a line for each thing that a program can rely on in a
// package. A compatible change adds lines, and any other takes one away.
type description struct {
	pkg   *types.Package
	lines []string
}

func describe(pkg *types.Package) []string {
	d := description{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			d.addf("const %s %s = %s", name, d.spell(object.Type()), object.Val().ExactString())
		case *types.Var:
			d.addf("var %s %s", name, d.spell(object.Type()))
		case *types.Func:
			d.addf("func %s%s", name, d.signature(object.Signature()))
		case *types.TypeName:
			d.addType(object)
		}
	}
	return d.lines
}

func (d *description) addf(format string, args ...any) {
	d.lines = append(d.lines, strings.TrimPrefix(d.pkg.Path(), module+"/")+": "+fmt.Sprintf(format, args...))
}

// addType treats an alias as the type that it names, for a program cannot tell which is the original.
func (d *description) addType(object *types.TypeName) {
	name, t := object.Name(), types.Unalias(object.Type())
	if generic, ok := object.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		name += d.typeParams(generic.TypeParams())
	}
	switch underlying := t.Underlying().(type) {
	case *types.Interface:
		d.addInterface(name, underlying)
		return
	case *types.Struct:
		d.addf("type %s struct", name)
		if types.Comparable(t) {
			d.addf("type %s is comparable", name)
		}
		for field := range underlying.Fields() {
			if field.Exported() {
				d.addf("field %s.%s %s", object.Name(), field.Name(), d.spell(field.Type()))
			}
		}
	default:
		d.addf("type %s %s", name, d.spell(underlying))
	}
	ofValue := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		method, receiver := selection.Obj().(*types.Func), object.Name()
		if ofValue.Lookup(method.Pkg(), method.Name()) == nil {
			receiver = "*" + receiver
		}
		if method.Exported() {
			d.addf("method (%s) %s%s", receiver, method.Name(), d.signature(method.Signature()))
		}
	}
}

// addInterface names all the methods in one line, since a new one breaks whoever
// implements the interface. Nobody can implement one that is sealed.
func (d *description) addInterface(name string, t *types.Interface) {
	var methods []string
	for method := range t.Methods() {
		if method.Exported() {
			methods = append(methods, method.Name())
			d.addf("method (%s) %s%s", name, method.Name(), d.signature(method.Signature()))
		}
	}
	switch {
	case !t.IsMethodSet():
		d.addf("type %s %s", name, d.spell(t))
	case len(methods) < t.NumMethods():
		d.addf("type %s interface, sealed", name)
	default:
		d.addf("type %s interface {%s}", name, strings.Join(methods, ", "))
	}
}

// signature leaves out the names of parameters, which are free to change.
func (d *description) signature(s *types.Signature) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var params []*types.Var
		for param := range tuple.Variables() {
			params = append(params, types.NewParam(0, nil, "", param.Type()))
		}
		return types.NewTuple(params...)
	}
	plain := types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	return d.typeParams(s.TypeParams()) + strings.TrimPrefix(d.spell(plain), "func")
}

func (d *description) typeParams(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var params []string
	for param := range list.TypeParams() {
		params = append(params, param.Obj().Name()+" "+d.spell(param.Constraint()))
	}
	return "[" + strings.Join(params, ", ") + "]"
}

func (d *description) spell(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == d.pkg {
			return ""
		}
		return pkg.Name()
	})
}
