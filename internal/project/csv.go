package project

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"tapfarm/internal/base/fault"
)

var blankLine = regexp.MustCompile(`(?m)^ +$`)

func parseCSV(file string, content []byte) ([]map[string]string, error) {
	table, err := readCSV(file, content)
	if err != nil {
		return nil, err
	}
	return variablesOf(table, func(line, _ int) string { return fmt.Sprintf("%s:%d", file, line) })
}

// readCSV finds the separator in the first row, which holds only names.
func readCSV(file string, content []byte) (table []tableRow, _ error) {
	if !utf8.Valid(content) || bytes.ContainsRune(content, 0) {
		return nil, fault.Refused("%s is not UTF-8 text", file).Remedy("Save it as CSV UTF-8.")
	}
	content = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)))
	content = blankLine.ReplaceAll(content, nil)
	reader := csv.NewReader(bytes.NewReader(content))
	header, _, _ := bytes.Cut(bytes.TrimSpace(content), []byte("\n"))
	if at := bytes.IndexAny(header, ",;\t|"); at >= 0 {
		reader.Comma = rune(header[at])
	}
	reader.TrimLeadingSpace = reader.Comma != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return table, nil
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fault.Refused("%s:%d: %w", file, bad.StartLine, bad.Err).
				Remedy("The first row names the variables, and every other row has a value for each. Delete any title, totals or notes.")
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if line, _ := reader.FieldPos(0); strings.Join(cells, "") != "" {
			table = append(table, tableRow{line, cells})
		}
	}
}
