module example.com/jwt

go 1.26

require (
	github.com/coreos/go-oidc/v3 v3.22.0
	github.com/mcpwire/mcpwire v0.0.0
)

require (
	github.com/go-jose/go-jose/v4 v4.1.8 // indirect
	golang.org/x/oauth2 v0.36.0 // indirect
)

replace github.com/mcpwire/mcpwire => ../..
