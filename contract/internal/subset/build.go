package subset

import (
	"math"
	"math/big"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpwire/mcpwire/internal/jsonptr"
	"github.com/mcpwire/mcpwire/internal/jsonvalue"
	"github.com/mcpwire/mcpwire/internal/toolschema"
)

// A builder turns one compiled schema into nodes.
type builder struct {
	*solver
	nodes map[*jsonschema.Schema]*node
	// With only one "$id" in a document, a dynamic reference is an ordinary one.
	hasInnerID bool
}

func (s *solver) build(schema *Schema, isWriter bool) *node {
	b := &builder{solver: s, nodes: map[*jsonschema.Schema]*node{}}
	b.hasInnerID = slices.ContainsFunc(schema.subschemas, func(sub *jsonschema.Schema) bool { return sub != schema.Root && sub.ID != "" })
	root := b.schema(schema.Root)
	all := reachable([]*node{root}, always)
	refuseEndlessLoops(all)
	for _, n := range all {
		n.isWriter = isWriter
		for i, child := range n.children {
			n.children[i] = unwrap(child)
		}
	}
	return unwrap(root)
}

// unwrap sees through a schema with one keyword, such as a reference.
func unwrap(n *node) *node {
	for n.op == opAll && len(n.children) == 1 {
		n = n.children[0]
	}
	return n
}

// refuseEndlessLoops gives up on a schema that comes back to itself for the same
// value, since JSON Schema gives that no meaning.
func refuseEndlessLoops(all []*node) {
	isOpen := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if open, seen := isOpen[n]; open {
			giveUp("a reference leads back to itself without entering a member or an item")
		} else if !seen && n.isConnective() {
			isOpen[n] = true
			for _, child := range n.children {
				visit(child)
			}
			isOpen[n] = false
		}
	}
	for _, n := range all {
		visit(n)
	}
}

// keywords is a schema whose node is being filled.
type keywords struct {
	*builder
	source *jsonschema.Schema
	node   *node
}

func (k keywords) add(keyword string, n *node) *node {
	n.keyword, n.pointer = keyword, k.node.pointer+"/"+keyword
	k.node.children = append(k.node.children, n)
	return n
}

func (b *builder) schema(s *jsonschema.Schema) *node {
	if n := b.nodes[s]; n != nil {
		return n
	}
	n := allOf()
	if pointer, inside := toolschema.Pointer(s.Location); inside {
		n.pointer = pointer
	}
	b.nodes[s] = n
	k := keywords{b, s, n}
	switch {
	case s.Bool != nil && !*s.Bool:
		n.op = opAny
	case s.Ref != nil && s.DraftVersion < 2019: // draft-07 ignores all that is beside "$ref"
		n.children = []*node{b.schema(s.Ref)}
	default:
		k.scalars()
		k.sizes()
		k.array()
		k.object()
		k.applicators()
		k.unevaluatedItems()
		k.unevaluatedProperties()
	}
	return n
}

func (b *builder) schemas(list []*jsonschema.Schema) (nodes []*node) {
	for _, s := range list {
		nodes = append(nodes, b.schema(s))
	}
	return nodes
}

// boolOrSchema reads a keyword that the compiler leaves untyped. It returns nil if that is absent.
func (k keywords) boolOrSchema(keyword string, value any) *node {
	switch value := value.(type) {
	case *jsonschema.Schema:
		if value != nil {
			return k.schema(value)
		}
	case bool:
		if value {
			return allOf()
		}
		return &node{op: opAny, pointer: k.node.pointer + "/" + keyword}
	}
	return nil
}

func (k keywords) scalars() {
	s := k.source
	if s.Types != nil && !s.Types.IsEmpty() {
		n := k.add("type", typeIs(0))
		for _, name := range s.Types.ToStrings() {
			n.kinds |= kindsByType[name]
		}
	}
	if s.Const != nil {
		k.add("const", enum(*s.Const))
	}
	if s.Enum != nil {
		k.add("enum", enum(s.Enum.Values...))
	}
	number := func(keyword string, o op, value *big.Rat, exclusive bool) {
		if value != nil {
			k.add(keyword, &node{op: o, kinds: kindNumber, number: value, exclusive: exclusive})
		}
	}
	number("minimum", opMinimum, s.Minimum, false)
	number("maximum", opMaximum, s.Maximum, false)
	number("exclusiveMinimum", opMinimum, s.ExclusiveMinimum, true)
	number("exclusiveMaximum", opMaximum, s.ExclusiveMaximum, true)
	number("multipleOf", opMultipleOf, s.MultipleOf, false)
	if s.Pattern != nil {
		k.add("pattern", k.matches(s.Pattern.String()))
	}
}

func (k keywords) sizes() {
	size := func(keyword string, o op, of kinds, count *int) {
		if count != nil {
			k.add(keyword, &node{op: o, kinds: of, count: min(*count, math.MaxInt-1)}) // the search adds one
		}
	}
	size("minLength", opMinSize, kindString, k.source.MinLength)
	size("maxLength", opMaxSize, kindString, k.source.MaxLength)
	size("minItems", opMinSize, kindArray, k.source.MinItems)
	size("maxItems", opMaxSize, kindArray, k.source.MaxItems)
	size("minProperties", opMinSize, kindObject, k.source.MinProperties)
	size("maxProperties", opMaxSize, kindObject, k.source.MaxProperties)
}

func (k keywords) array() {
	s := k.source
	prefix, others := toolschema.Items(s)
	rest := k.boolOrSchema("additionalItems", others) // the one keyword that the compiler holds as a bool
	for i, item := range k.schemas(prefix) {
		k.add("prefixItems", items(opItem, i, item))
	}
	if rest != nil {
		k.add("items", items(opItems, len(prefix), rest))
	}
	if s.UniqueItems {
		k.add("uniqueItems", &node{op: opUnique, kinds: kindArray})
	}
	if s.Contains == nil {
		return
	}
	wanted := k.schema(s.Contains)
	contains := k.add("contains", anyOf(not(typeIs(kindArray)), not(items(opItems, 0, not(wanted)))))
	contains.name = "contains" // it evaluates items, unlike another keyword of this shape
	if s.MinContains != nil && *s.MinContains == 0 {
		contains.children = append(contains.children, allOf())
	}
	if s.MinContains != nil && *s.MinContains > 1 {
		k.add("minContains", &node{op: opOpaque, kinds: kindArray, name: "minContains", count: *s.MinContains, children: []*node{wanted}})
	}
	if s.MaxContains != nil {
		k.add("maxContains", &node{op: opOpaque, kinds: kindArray, name: "maxContains", count: *s.MaxContains, children: []*node{wanted}})
	}
}

func (k keywords) object() {
	s := k.source
	for _, name := range s.Required {
		if n := k.add("required", required(name)); s.Properties[name] != nil {
			n.pointer = k.node.pointer + "/properties" + jsonptr.Step(name)
		}
	}
	for _, name := range jsonvalue.Names(s.Properties) {
		k.add("properties", property(name, k.schema(s.Properties[name])))
	}
	for _, re := range toolschema.Patterns(s) {
		k.add("patternProperties", members(k.matches(re.String()), k.schema(s.PatternProperties[re])))
	}
	if rest := k.boolOrSchema("additionalProperties", s.AdditionalProperties); rest != nil {
		k.add("additionalProperties", members(k.namesOutside(s), rest))
	}
	if s.PropertyNames != nil {
		k.add("propertyNames", members(not(k.schema(s.PropertyNames)), anyOf()))
	}
	addDependencies(k, "dependencies", s.Dependencies)
	addDependencies(k, "dependentRequired", s.DependentRequired)
	addDependencies(k, "dependentSchemas", s.DependentSchemas)
}

// namesOutside accepts the names that the schemas cover neither by name nor by pattern.
func (b *builder) namesOutside(schemas ...*jsonschema.Schema) *node {
	var names []string
	var covered []*node
	for _, s := range schemas {
		names = append(names, jsonvalue.Names(s.Properties)...)
		for _, re := range toolschema.Patterns(s) {
			covered = append(covered, b.matches(re.String()))
		}
	}
	b.spend(len(names) + len(covered))
	return not(anyOf(append(covered, enum(names...))...))
}

func addDependencies[T any](k keywords, keyword string, dependencies map[string]T) {
	for _, name := range jsonvalue.Names(dependencies) {
		then := k.boolOrSchema(keyword, dependencies[name])
		if names, ok := any(dependencies[name]).([]string); ok {
			then = allOf()
			for _, other := range names {
				keywords{k.builder, k.source, then}.add(keyword, required(other)).pointer = k.node.pointer + "/" + keyword + jsonptr.Step(name)
			}
		}
		k.add(keyword, anyOf(not(typeIs(kindObject)), not(required(name)), then)).isConditional = true
	}
}

func (k keywords) applicators() {
	s := k.source
	k.node.children = append(k.node.children, k.schemas(conjuncts(s))...)
	if dynamic := dynamicTarget(s); dynamic != nil && k.hasInnerID {
		giveUp(`a dynamic reference in a schema with more than one "$id" is not followed`)
	} else if dynamic != nil {
		k.node.children = append(k.node.children, k.schema(dynamic))
	}
	if len(s.AnyOf) > 0 {
		k.add("anyOf", anyOf(k.schemas(s.AnyOf)...))
	}
	if len(s.OneOf) > 0 {
		k.add("oneOf", &node{op: opOne, children: k.schemas(s.OneOf)})
	}
	if s.Not != nil {
		k.add("not", not(k.schema(s.Not)))
	}
	if s.If != nil && s.Then == nil && s.Else == nil { // it demands nothing, but may evaluate members
		k.add("if", anyOf(k.schema(s.If), allOf())).isConditional = true
	}
	if s.Then != nil {
		k.add("then", anyOf(not(k.schema(s.If)), k.schema(s.Then))).isConditional = true
	}
	if s.Else != nil {
		k.add("else", anyOf(k.schema(s.If), k.schema(s.Else))).isConditional = true
	}
}

func dynamicTarget(s *jsonschema.Schema) *jsonschema.Schema {
	if s.DynamicRef != nil {
		return s.DynamicRef.Ref
	}
	return s.RecursiveRef
}

// conjuncts returns the schemas that always apply along with s.
func conjuncts(s *jsonschema.Schema) []*jsonschema.Schema {
	if s.Ref == nil {
		return s.AllOf
	}
	return append([]*jsonschema.Schema{s.Ref}, s.AllOf...)
}
