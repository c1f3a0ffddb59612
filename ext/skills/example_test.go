package skills_test

import (
	"errors"
	"fmt"

	"github.com/mcpwire/mcpwire/ext/skills"
)

func ExampleSkillResource_Verify() {
	record := skills.NewResource("skill://tea/timing.txt", []byte("three minutes"))

	err := record.Verify([]byte("thirty minutes"))
	fmt.Println(errors.Is(err, skills.ErrMismatch))
	fmt.Println(err)
	// Output:
	// true
	// the content does not match the skill's entry: "skill://tea/timing.txt" has 14 bytes, not 13
}
