package validate

// Checker compiles a schema as [Compile] does, and returns its [Schema.Validate].
// It is for a package that links no validator, such as the proxy:
//
//	proxy.Config{CheckSchemas: validate.Checker}
func Checker(schema []byte) (check func(value []byte) error, err error) {
	compiled, err := Compile(schema)
	if err != nil {
		return nil, err
	}
	return compiled.Validate, nil
}
