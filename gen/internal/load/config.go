package load

import "fmt"

// A Config is an mcpwire.json file.
type Config struct {
	Schema   string   `json:"$schema"`
	Version  int      `json:"version"`
	Generate []Target `json:"generate"`

	root *node
}

// A Target is one run of the generator. Its keys are the fields of gen.Config.
type Target struct {
	Out       string   `json:"out"`
	Package   string   `json:"package"`
	Schemas   string   `json:"schemas"`
	Facts     string   `json:"facts"`
	Revisions []string `json:"revisions"`
	Methods   []string `json:"methods"`
	Extension string   `json:"extension"`
	Tools     string   `json:"tools"`

	Contract    string            `json:"contract"`
	Only        []string          `json:"only"`
	Skip        []string          `json:"skip"`
	Initialisms []string          `json:"initialisms"`
	Rename      map[string]string `json:"rename"`
	Types       map[string]string `json:"types"`
	Formats     map[string]string `json:"formats"`
}

// A SettingError is a fault in one setting, which Path finds in a [Target].
type SettingError struct {
	Path []string
	Err  error
}

func (e *SettingError) Error() string { return e.Err.Error() }
func (e *SettingError) Unwrap() error { return e.Err }

// BadItem returns a [*SettingError] for an item or a member of a setting.
func BadItem(key, item, format string, args ...any) error {
	return &SettingError{[]string{key, item}, fmt.Errorf(format, args...)}
}

// ReadConfig parses a configuration file, which messages call name.
func ReadConfig(name string, data []byte) (*Config, error) {
	root, err := readJSON(name, data)
	if err != nil {
		return nil, err
	}
	c := &Config{root: root}
	if err := decodeFile(root, c); err != nil {
		return nil, err
	}
	if len(c.Generate) == 0 {
		return nil, c.At("generate").Errorf(`nothing to generate; add an entry such as {"out": "wire", "revisions": [...]}`)
	}
	for _, entry := range root.find("generate").children {
		for _, setting := range entry.children {
			if setting.kind == kindString && setting.text == "" {
				return nil, setting.pos.Errorf("is empty; give it a value, or leave it out")
			}
		}
	}
	return c, nil
}

// At returns the place that a path of keys and indexes leads to.
func (c *Config) At(path ...string) Pos { return c.root.at(path...) }
