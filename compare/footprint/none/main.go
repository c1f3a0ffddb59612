// None is the floor: a program that echoes JSON with the standard library alone.
package main

import (
	"encoding/json"
	"log"
	"os"
)

func main() {
	var message json.RawMessage
	if err := json.NewDecoder(os.Stdin).Decode(&message); err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(message); err != nil {
		log.Fatal(err)
	}
}
