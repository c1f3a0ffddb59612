module github.com/mcpwire/mcpwire

go 1.26

require (
	github.com/dave/jennifer v1.7.1
	github.com/dlclark/regexp2/v2 v2.15.0
	github.com/google/go-cmp v0.7.0
	github.com/google/jsonschema-go v0.4.3
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3
	github.com/std-uritemplate/std-uritemplate/go/v2 v2.0.13
	go.yaml.in/yaml/v4 v4.0.0
	golang.org/x/text v0.41.0
)

require github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f

require golang.org/x/oauth2 v0.36.0
