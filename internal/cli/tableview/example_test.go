package tableview_test

import (
	"fmt"
	"log"

	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/internal/cli/tableview"
	"github.com/mcpwire/mcpwire/tables"
)

func ExampleView_Markdown() {
	view, err := tableview.All(tables.Core().At(eras.V20250618)).Method("prompts/get")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(view.Markdown())
	// Output:
	// | Method | Revision | Sender | Kind | Status | Params | Results |
	// | --- | --- | --- | --- | --- | --- | --- |
	// | prompts/get | 2025-06-18 | client | request | active | GetPromptRequestParams | GetPromptResult |
}
