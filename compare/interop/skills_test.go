package interop

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpwire/mcpwire/dispatch"
	"github.com/mcpwire/mcpwire/eras"
	"github.com/mcpwire/mcpwire/ext/skills"
	"github.com/mcpwire/mcpwire/ext/skills/skillset"
	"github.com/mcpwire/mcpwire/internal/testutil/wiretest"
	"github.com/mcpwire/mcpwire/mcptypes"
	"github.com/mcpwire/mcpwire/tables"
	"github.com/mcpwire/mcpwire/transport/streamable"
)

var skillFiles = fstest.MapFS{
	"acme/tea/SKILL.md":       {Data: []byte("---\nname: tea\ndescription: Brew it.\nmetadata: {version: '1.0'}\n---\n" + wiretest.Awkward)},
	"acme/tea/cups/a cup.png": {Data: []byte{0x89, 0xff, 0}},
	"toast/SKILL.md":          {Data: []byte("---\r\nname: toast\r\ndescription: Brown it.\r\n---\r\n")},
}

func skillFile(uri string) []byte {
	return skillFiles[strings.TrimPrefix(dispatch.URIKey(uri), "skill://")].Data
}

func digestOf(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func skillsTable(t *testing.T) *tables.Table {
	table, err := tables.Core().With(skills.Rows())
	succeeds(t, err)
	return table
}

func TestMCPGoReadsOurSkills(t *testing.T) {
	ctx := wiretest.Context(t)
	set, err := skillset.Load(skillFiles, skillset.Options{})
	succeeds(t, err)
	router := dispatch.NewRouter(skillsTable(t), dispatch.Config{Info: mcptypes.Implementation{Name: "mcpwire", Version: "1"}, PageSize: 1})
	set.Register(router)
	handler, err := streamable.NewHandler(router, streamable.Options{})
	succeeds(t, err)
	host := httptest.NewServer(handler)
	defer host.Close()

	client, err := mcpclient.NewStreamableHttpClient(host.URL)
	succeeds(t, err)
	defer client.Close()
	succeeds(t, client.Start(ctx))
	_, err = client.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: string(eras.V20260728), ClientInfo: mcp.Implementation{Name: "mcp-go", Version: "1"}}})
	succeeds(t, err)
	list, err := client.ListSkills(ctx, mcp.ListSkillsRequest{})
	succeeds(t, err)

	read := 0
	for _, listed := range list.Skills {
		got, err := client.GetSkill(ctx, mcp.GetSkillRequest{Params: mcp.GetSkillParams{URI: listed.URI}})
		succeeds(t, err)
		succeeds(t, got.Skill.Validate())
		for _, file := range got.Skill.Resources.Files {
			result, err := client.ReadSkillResource(ctx, file.URI)
			succeeds(t, err)
			var content []byte
			switch c := result.Contents[0].(type) {
			case mcp.TextResourceContents:
				content = []byte(c.Text)
			case mcp.BlobResourceContents:
				content, err = base64.StdEncoding.DecodeString(c.Blob)
			}
			if err != nil || !bytes.Equal(content, skillFile(file.URI)) || file.Digest != digestOf(content) || int(file.Size) != len(content) {
				t.Errorf("%+v: got %q, %v", file, content, err)
			}
			read++
		}
	}
	if len(list.Skills) != 2 || read != len(skillFiles) {
		t.Errorf("listed %d skills and read %d files", len(list.Skills), read)
	}
}

// mcpGoSkills serves one skill. The server of mcp-go does not route skills/list
// or skills/get and takes no new methods, so a wrapper answers those two with
// mcp-go's types. The server itself declares the extension and serves the files.
func mcpGoSkills() http.Handler {
	s := server.NewMCPServer("mcp-go", "1", server.WithExtensions(map[string]any{skills.Extension: map[string]any{}}))
	skill := mcp.Skill{
		URI:         "skill://acme/tea/SKILL.md",
		Frontmatter: map[string]any{"name": "tea", "description": "Brew it.", "metadata": map[string]any{"version": "1.0"}},
	}
	for _, uri := range []string{skill.URI, "skill://acme/tea/cups/a%20cup.png"} {
		content := skillFile(uri)
		skill.Resources.Files = append(skill.Resources.Files, mcp.SkillFile{URI: uri, Digest: digestOf(content), Size: int64(len(content))})
		s.AddResource(mcp.NewResource(uri, uri), func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			if uri == skill.URI {
				return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, Text: string(content)}}, nil
			}
			return []mcp.ResourceContents{mcp.BlobResourceContents{URI: uri, Blob: base64.StdEncoding.EncodeToString(content)}}, nil
		})
	}
	results := map[string]any{skills.MethodList: mcp.ListSkillsResult{Skills: []mcp.Skill{skill}}, skills.MethodGet: mcp.GetSkillResult{Skill: skill}}
	rest := server.NewStreamableHTTPServer(s)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request mcp.JSONRPCRequest
		body, _ := io.ReadAll(r.Body)
		if json.Unmarshal(body, &request) != nil || results[request.Method] == nil {
			r.Body = io.NopCloser(bytes.NewReader(body))
			rest.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(mcp.NewJSONRPCResultResponse(request.ID, results[request.Method])) // the client reports a failure
	})
}

func TestWeReadMCPGoSkills(t *testing.T) {
	ctx, host := wiretest.Context(t), httptest.NewServer(mcpGoSkills())
	defer host.Close()
	carrier, err := streamable.NewCarrier(host.URL, streamable.CarrierOptions{})
	succeeds(t, err)
	client := dispatch.NewClient(skillsTable(t), carrier, dispatch.ClientConfig{Info: mcptypes.Implementation{Name: "mcpwire", Version: "1"}})
	defer client.Close()

	list, err := dispatch.Do(ctx, client, skills.List, nil)
	succeeds(t, err)
	got, err := dispatch.Do(ctx, client, skills.Get, &skills.GetSkillRequestParams{URI: list.Skills[0].URI})
	succeeds(t, err)
	for _, name := range []string{skills.FileName, "cups/a cup.png"} {
		if content, err := skillset.ReadFile(ctx, client, &got.Skill, name); err != nil || !bytes.Equal(content, skillFiles["acme/tea/"+name].Data) {
			t.Errorf("%s: got %q, %v", name, content, err)
		}
	}
}
