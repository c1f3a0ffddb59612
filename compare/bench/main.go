// Bench sets mcpwire beside go-sdk and mcp-go, and prints Markdown tables of
// the medians. docs/performance.md explains the method.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 7, "how many times to measure everything")
	// In a short sample, an operation that allocates pays for fresh pages instead of for collections.
	sample := flag.Duration("sample", 100*time.Millisecond, "the CPU time of one measurement")
	only := flag.String("only", "", "measure only this `part`: calls, proxy or codec")
	profiles := flag.String("profiles", "", "write the servers' CPU profiles in this `folder`")
	flag.Parse()
	if *rounds < 1 || *sample <= 0 {
		log.Fatal("bench: -rounds and -sample must be positive")
	}
	if !slices.Contains([]string{"", "calls", "proxy", "codec"}, *only) {
		log.Fatal("bench: -only must be calls, proxy or codec")
	}
	var err error
	wants := func(part string) bool { return err == nil && (*only == "" || *only == part) }
	if wants("calls") {
		err = wholeCalls(os.Stdout, *rounds, *sample, *profiles)
	}
	if wants("proxy") {
		err = proxyCalls(os.Stdout, *rounds, *sample, *profiles)
	}
	if wants("codec") {
		err = codecs(os.Stdout, *rounds, *sample)
	}
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func codecs(out io.Writer, rounds int, sample time.Duration) error {
	b := &bench{sample: sample}
	decode, err := compare(b, "decode", []library{ours, goSDK, mcpGo, plainSonic, syntaxScan, twoPasses}, decoding)
	if err != nil {
		return err
	}
	encode, err := compare(b, "encode", []library{ours, goSDK, mcpGo, plainSonic, oursAllocating, oursReusing}, encoding)
	if err != nil {
		return err
	}
	if err := b.run(rounds); err != nil {
		return err
	}
	// The large inputs come last, for they would change how often the others collect garbage.
	b = &bench{sample: sample}
	printGrowth, err := growth(b)
	if err == nil {
		err = b.run(rounds)
	}
	if err != nil {
		return err
	}
	decode.print(out)
	encode.print(out)
	printGrowth(out)
	fmt.Fprintf(out, "in two passes and new buffers: %s; %s\n", decode.summary(twoPasses), encode.summary(oursAllocating))
	fmt.Fprintf(out, "%s; %s\n", decode.summary(ours), encode.summary(ours))
	return nil
}

func printTable(out io.Writer, header []string, rows [][]string) {
	widths := make([]int, len(header))
	for _, row := range append(rows, header) {
		for i, cell := range row {
			widths[i] = max(widths[i], len([]rune(cell)))
		}
	}
	rule := make([]string, len(header))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width-1) + ":"
	}
	rule[0] = strings.Repeat("-", widths[0])
	for _, row := range append([][]string{header, rule}, rows...) {
		fmt.Fprintf(out, "| %-*s |", widths[0], row[0])
		for i, cell := range row[1:] {
			fmt.Fprintf(out, " %*s |", widths[i+1], cell)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out)
}
