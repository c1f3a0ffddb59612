package diff

import (
	"strconv"
	"strings"

	"github.com/mcpwire/mcpwire/gen/internal/matrix"
	"github.com/mcpwire/mcpwire/gen/internal/model"
)

func describeCell(c matrix.Cell) string {
	text := string(c.Kind)
	if c.Status == matrix.Deprecated {
		text = "deprecated " + text
	}
	var results []string
	for _, r := range c.Results {
		results = append(results, r.Type)
	}
	if results != nil {
		text += " for " + strings.Join(results, " or ")
	}
	if c.ParamsRequired {
		text += ", params required"
	}
	return text
}

func describeType(t *model.Type) string {
	if t.Kind == model.ListOrConst {
		return describeExpr(t.Underlying) + ", or a constant"
	}
	if t.Underlying != nil {
		return describeExpr(t.Underlying)
	}
	text := [...]string{model.Struct: "object", model.Union: "union", model.Enum: "enum"}[t.Kind]
	if t.Closed != 0 {
		text = "closed " + text
	}
	for _, rule := range t.Rules {
		if text += ", needs " + strings.Join(rule.AnyOf, " or "); rule.When != "" {
			text += " if " + rule.When + " is " + rule.Is
		}
	}
	return text
}

// describeExpr describes e, which is of a model with one revision.
func describeExpr(e *model.Expr) string {
	var text string
	switch {
	case e.Kind == model.Raw:
		text = describeShape(e.Shapes[0].Shape)
	case e.Kind == model.OneOrMany && e.Many == 0:
		text = describeExpr(e.Elem)
	case e.Elem != nil:
		text = strings.TrimSuffix(e.String(), e.Elem.String()) + describeExpr(e.Elem)
	default:
		text = e.String()
	}
	for _, b := range e.Bounds {
		for _, limit := range [][2]string{
			{"at least", b.Min}, {"at most", b.Max}, {"above", b.Above}, {"below", b.Below}, {"one of", strings.Join(b.Values, ", ")},
			{"length at least", b.MinLength}, {"length at most", b.MaxLength}, {"matching", strings.Join(b.Patterns, " and ")},
		} {
			if limit[1] != "" {
				text += " (" + limit[0] + " " + limit[1] + ")"
			}
		}
	}
	if e.Nullable != 0 {
		text += " or null"
	}
	return text
}

func describeShape(s *model.Shape) string {
	if s == nil {
		return "any JSON"
	}
	var parts, members []string
	for i, name := range []string{"null", "boolean", "integer", "number", "string", "array", "object"} {
		if kind := model.Kinds(1) << i; s.Kinds&kind != 0 && (kind != model.KindInteger || s.Kinds&model.KindFraction == 0) {
			parts = append(parts, name)
		}
	}
	if s.Values != nil {
		parts = nil
		for _, v := range s.Values {
			parts = append(parts, strconv.Quote(v))
		}
	}
	for _, m := range s.Members {
		if !m.Required {
			m.Name += "?"
		}
		members = append(members, m.Name+": "+describeShape(m.Shape))
	}
	text := strings.Join(parts, "|")
	if members != nil {
		text += " {" + strings.Join(members, ", ") + "}"
	}
	if s.Elem != nil {
		text += " of " + describeShape(s.Elem)
	}
	return text
}
