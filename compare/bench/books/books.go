// Package books is the tool that every measured server has, in hand-written types.
package books

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
)

//go:embed contract.json
var contract []byte

// A Definition is the tool as tools/list gives it.
type Definition struct {
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema"`
}

// Tool is the one tool of contract.json.
var Tool = func() Definition {
	var list struct{ Tools []Definition }
	if err := json.Unmarshal(contract, &list); err != nil {
		log.Fatal(err)
	}
	return list.Tools[0]
}()

// A Search is the tool's arguments.
type Search struct {
	Query    string   `json:"query"`
	Format   string   `json:"format,omitempty"`
	Subjects []string `json:"subjects,omitempty"`
	Limit    int      `json:"limit"`
}

// Found is the tool's output.
type Found struct {
	Books []Book `json:"books"`
}

// A Book is one record.
type Book struct {
	ID        int64   `json:"id"`
	Title     string  `json:"title"`
	Author    string  `json:"author"`
	Rating    float64 `json:"rating"`
	Available bool    `json:"available"`
}

// BadQuery finds a book that the output schema refuses.
const BadQuery = "overrated"

// A Catalogue holds the records in a server's own type, so that its handler does no work.
type Catalogue[T any] struct{ good, bad []T }

// NewCatalogue returns 100 records. One title in ten has escapes, and one author in four is not ASCII.
func NewCatalogue[T any](convert func(Book) T) (c Catalogue[T]) {
	authors := []string{"Harriet Longstaff-Moore", "Tomás Ibáñez de la Peña", "Oluwaseun Adeyemi-Clarke", "Wilhelmina van der Berg"}
	for i := range 100 {
		title := fmt.Sprintf("A Field Guide to the Tides and Harbours of the North, Volume %d", i+1)
		if i%10 == 9 {
			title = fmt.Sprintf(`"Slack Water" and Other Stories of the Harbour Pilots, Volume %d`, i+1)
		}
		c.good = append(c.good, convert(Book{int64(48100 + i), title, authors[i%len(authors)], float64(25+i%25) / 10, i%3 != 0}))
	}
	c.bad = []T{convert(Book{ID: 1, Title: "Six Stars", Rating: 6})}
	return c
}

// Find returns the first records.
func (c Catalogue[T]) Find(query string, limit int) []T {
	if query == BadQuery {
		return c.bad
	}
	return c.good[:min(limit, len(c.good))]
}

var catalogue = NewCatalogue(func(b Book) Book { return b })

// Find is the tool's handler.
func Find(s Search) Found { return Found{catalogue.Find(s.Query, s.Limit)} }
