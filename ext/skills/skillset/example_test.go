package skillset_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"testing/fstest"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/ext/skills/skillset"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

func Example() {
	ctx, info := context.Background(), mcptypes.Implementation{Name: "kitchen", Version: "1"}
	files := fstest.MapFS{ // or an embed.FS, or os.DirFS("skills")
		"tea/SKILL.md":   {Data: []byte("---\nname: tea\ndescription: Brew green tea.\n---\nSee timing.txt.\n")},
		"tea/timing.txt": {Data: []byte("three minutes")},
	}

	table, err := tables.Core().With(skills.Rows())
	if err != nil {
		log.Fatal(err)
	}
	set, err := skillset.Load(files, skillset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	router := dispatch.NewRouter(table, dispatch.Config{Info: info})
	set.Register(router)

	handler, err := streamable.NewHandler(router, streamable.Options{})
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()
	carrier, err := streamable.NewCarrier(server.URL, streamable.CarrierOptions{})
	if err != nil {
		log.Fatal(err)
	}

	client := dispatch.NewClient(table, carrier, dispatch.ClientConfig{Info: info})
	defer client.Close()
	for page, err := range dispatch.Pages(ctx, client, skills.List, nil) {
		if err != nil {
			log.Fatal(err)
		}
		for _, skill := range page.Skills {
			content, err := skillset.ReadFile(ctx, client, &skill, "timing.txt")
			fmt.Println(skill.URI, skill.Frontmatter.Description, string(content), err)
		}
	}
	// Output: skill://tea/SKILL.md Brew green tea. three minutes <nil>
}
