module example.com/jwt

go 1.26

require (
	github.com/coreos/go-oidc/v3 v3.22.0
	github.com/mcpwire/mcpwire v0.0.0
)

require (
	github.com/dlclark/regexp2/v2 v2.15.0 // indirect
	github.com/go-jose/go-jose/v4 v4.1.8 // indirect
	github.com/google/jsonschema-go v0.4.3 // indirect
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3 // indirect
	github.com/std-uritemplate/std-uritemplate/go/v2 v2.0.13 // indirect
	golang.org/x/oauth2 v0.36.0 // indirect
	golang.org/x/text v0.41.0 // indirect
)

replace github.com/mcpwire/mcpwire => ../..
