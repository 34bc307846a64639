// Package stored is what the planner's tracked files have in common: versioned
// YAML that reads back exactly, and names that are safe in a path.
package stored

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	yamltoken "github.com/goccy/go-yaml/token"

	"tapfarm/internal/base/fault"
)

// plain is text that YAML reads as a string without quotes, in any position.
var plain = regexp.MustCompile(`^\pL[\pL\pN_./-]*( [\pL\pN_./-]+)*$`)

// Encode writes value as YAML. An app's text can be anything, so all but plain words is quoted.
func Encode(value any) ([]byte, error) {
	return yaml.MarshalWithOptions(value, yaml.IndentSequence(true), yaml.CustomMarshaler(func(text string) ([]byte, error) {
		if plain.MatchString(text) {
			return yaml.Marshal(text)
		}
		quoted := strconv.Quote(text)
		// Most steps quote a label, and read better without backslashes.
		if unescaped := strings.ReplaceAll(quoted, `\"`, `"`); unescaped != quoted && !strings.ContainsAny(unescaped, `\'`) {
			quoted = "'" + text + "'"
		}
		return []byte(quoted), nil
	}))
}

// maxNesting is several times the depth of any file of ours. The parser's time grows with its square.
const maxNesting = 32

// Decode reads a file whose `version` is at most newest into value. A key that
// value lacks is an error, and every error names the file.
func Decode(path string, data []byte, newest int, value any) error {
	var head struct {
		Version int `json:"version"`
	}
	if err := Peek(path, data, &head); err != nil {
		return err
	}
	if head.Version > newest {
		return fault.Refused("%s has format %d, from a newer tapfarm", path, head.Version).Remedy("Upgrade tapfarm to read it.")
	}
	return describe(path, yaml.UnmarshalWithOptions(unixLines(data), value, yaml.Strict()))
}

// Peek reads the keys that value has, and passes over the rest.
func Peek(path string, data []byte, value any) error {
	if err := Unmerged(path, data); err != nil {
		return err
	}
	if nestedDeeper(data, maxNesting) {
		return fault.Refused("%s is nested deeper than %d levels", path, maxNesting)
	}
	return describe(path, yaml.Unmarshal(unixLines(data), value))
}

var conflictMarker = regexp.MustCompile(`(?m)^(?:<{7}|>{7})(?:\s|$)`)

// Unmerged refuses a file that holds a merge conflict.
func Unmerged(path string, data []byte) error {
	at := conflictMarker.FindIndex(data)
	if at == nil {
		return nil
	}
	return fault.Refused("%s:%d: a merge conflict is marked here", path, bytes.Count(data[:at[0]], []byte("\n"))+1).Remedy("Keep one side, and delete the markers.")
}

func unixLines(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }

func nestedDeeper(data []byte, limit int) bool {
	depth := 0
	for _, token := range lexer.Tokenize(string(data)) {
		switch token.Type {
		case yamltoken.SequenceStartType, yamltoken.MappingStartType:
			depth++
		case yamltoken.SequenceEndType, yamltoken.MappingEndType:
			depth--
		}
		if depth > limit || token.Type == yamltoken.SequenceEntryType && token.Position.Column > 4*limit {
			return true
		}
	}
	return false
}

func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	const remedy = "Mend it (a merge conflict?), or delete it and let a passing run write it again."
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		return fault.Refused("%s:%d: %s", path, located.GetToken().Position.Line, located.GetMessage()).Remedy(remedy)
	}
	message, _, _ := strings.Cut(err.Error(), "\n")
	return fault.Refused("%s: %s", path, message).Remedy(remedy)
}
