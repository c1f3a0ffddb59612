package apps_test

import (
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext"
	"github.com/mcpwire/mcpwire/ext/apps"
	"github.com/mcpwire/mcpwire/mcptypes"
)

// A host declares apps to legacy servers too.
func Example_legacy() {
	info := mcptypes.Implementation{Name: "host", Version: "1"}
	config := dispatch.ClientConfig{Info: info, LegacyExtensions: []string{apps.Extension}}
	if err := ext.Declare(&config.Capabilities, apps.Extension, &apps.Settings{MIMETypes: []string{apps.MIMEType}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(apps.Supported(&config.Capabilities))
	// Output: true
}
