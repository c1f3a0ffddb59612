package validate

// PlanAccepts gives the plan's own verdict. Validate would hide a wrong refusal, by asking the reference.
func (s *Schema) PlanAccepts(value []byte) (valid bool, err error) {
	v := startValidation(&s.limits, s, value)
	defer v.finish(&err)
	return v.checker.Valid(s.plan), nil
}

// PlanDelegates reports whether the plan leaves some subschema to the reference.
func (s *Schema) PlanDelegates() bool { return s.plan.Delegates() }

// ReferenceVerdict is Validate with no plan, for well-formed text.
func (s *Schema) ReferenceVerdict(value []byte) (err error) {
	v := startValidation(&s.limits, s, value)
	defer v.finish(&err)
	v.explain(nil, s.root, value)
	return v.verdict()
}
