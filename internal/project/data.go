package project

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/project/internal/yamltree"
)

const maxRows = 10_000

var blankLine = regexp.MustCompile(`(?m)^ +$`)

// expandData makes one test of each row. A row's values are variables, so they
// are never read as part of a sentence, and all rows share one lock. Rows are
// labelled by their `case` column, or else by number.
func (p *Project) expandData(test Test, data *yamltree.Node) ([]*Test, error) {
	if data == nil {
		return []*Test{&test}, nil
	}
	rows, err := p.readRows(data)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 || len(rows) > maxRows {
		return nil, data.Refuse("data has %d rows; it needs 1 to %d", len(rows), maxRows)
	}
	tests := make([]*Test, len(rows))
	labels := map[string]bool{}
	for i, row := range rows {
		label := cmp.Or(row["case"], row["Case"], row["CASE"], strconv.Itoa(i+1))
		if labels[label] {
			return nil, data.Refuse("two rows are the case %q", label)
		}
		labels[label] = true
		one := test
		one.ID, one.Name, one.Vars = fmt.Sprintf("%s[%s]", test.ID, label), fmt.Sprintf("%s [%s]", test.Name, label), row
		tests[i] = &one
	}
	return tests, nil
}

func (p *Project) readRows(data *yamltree.Node) (rows []map[string]string, err error) {
	if data.Kind == yamltree.Scalar {
		path, err := p.PathBeside(data.File, data.Text)
		if err != nil {
			return nil, data.Refuse("%w", err)
		}
		p.noteSource(path)
		content, err := p.readText(path)
		if err != nil {
			return nil, data.Refuse("%w", err)
		}
		if extension := strings.ToLower(filepath.Ext(path)); extension == ".csv" || extension == ".tsv" {
			return parseCSV(p.relative(path), content)
		}
		if data, err = yamltree.Parse(p.relative(path), content); err != nil {
			return nil, err
		}
	}
	return rows, p.decode(data, "data", &rows)
}

// parseCSV reads a table whose first row names the variables. That row holds
// only names, so whatever stands between them is the separator.
func parseCSV(file string, content []byte) ([]map[string]string, error) {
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
	records, err := reader.ReadAll()
	if err != nil {
		return nil, fault.Refused("%s: %w", file, err).Remedy("The first row names the variables, and every row has a value for each.")
	}
	records = slices.DeleteFunc(records, func(record []string) bool { return strings.TrimSpace(strings.Join(record, "")) == "" })
	var rows []map[string]string
	for _, record := range records[min(1, len(records)):] {
		row := map[string]string{}
		for i, name := range records[0] {
			name, value := strings.TrimSpace(name), strings.TrimSpace(record[i])
			if name == "" && value == "" {
				continue
			}
			if _, twice := row[name]; twice || !variableName.MatchString(name) {
				return nil, fault.Refused("%s: column %d is headed %q", file, i+1, name).
					Remedy("Head each column with a variable name of its own: letters, digits and _.")
			}
			row[name] = value
		}
		rows = append(rows, row)
	}
	return rows, nil
}
