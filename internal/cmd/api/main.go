// Command api holds the exported API to its record in api/. Run it from the
// module's root, as "make api" or "make api-check".
//
// api/released.txt lists what has been released, and no line of it may stop
// being true. api/next.txt lists what has been added since.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	releasedFile = "api/released.txt"
	nextFile     = "api/next.txt"
)

func main() {
	update := flag.Bool("update", false, "write "+nextFile+" instead of checking it")
	flag.Parse()
	if err := run(*update); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(update bool) error {
	contrib, _ := filepath.Glob("contrib/*") // the pattern is well formed
	current, err := listModules(append(contrib, "."))
	if err != nil {
		return err
	}
	released, err := readLines(releasedFile)
	if err != nil {
		return err
	}
	if err := refuse("these were released, and are now changed or gone", without(released, current)); err != nil {
		return err
	}
	added := without(current, released)
	if update {
		return os.WriteFile(nextFile, []byte(strings.Join(append(added, ""), "\n")), 0o666)
	}
	next, err := readLines(nextFile)
	if err != nil {
		return err
	}
	return errors.Join(
		refuse(nextFile+` lacks these: run "make api"`, without(added, next)),
		refuse(nextFile+` lists these, which are gone: run "make api"`, without(next, added)))
}

func readLines(file string) ([]string, error) {
	text, err := os.ReadFile(file)
	return strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' || c == '\r' }), err
}

// without returns the lines that are not among others.
func without(lines, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}

func refuse(why string, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	return fmt.Errorf("%s:\n\t%s", why, strings.Join(lines, "\n\t"))
}
