package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/project/internal/yamltree"
)

const maxRows = 10_000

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
	if data.Kind != yamltree.Scalar && data.Get("file") == nil {
		return rows, p.decode(data, "data", &rows)
	}
	var keys workbookKeys
	if err := p.decode(data, "data", &keys); err != nil {
		return nil, err
	}
	path, err := p.PathBeside(data.File, keys.File)
	if err != nil {
		return nil, data.Refuse("%w", err)
	}
	p.noteSource(path)
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case extension == ".xlsx" || extension == ".xlsm":
		if rows, err = p.readWorkbook(path, keys); err != nil {
			return nil, data.Refuse("%w", err)
		}
		return rows, nil
	case slices.Contains([]string{".xls", ".xlsb", ".ods", ".numbers"}, extension):
		return nil, data.Refuse("%s files cannot be read", extension).Remedy("Save it as an Excel Workbook (.xlsx).")
	case keys.Sheet+keys.Dates != "":
		return nil, data.Refuse("sheet and dates belong to an .xlsx workbook")
	}
	content, err := p.readText(path)
	if err != nil {
		return nil, data.Refuse("%w", err)
	}
	if extension == ".csv" || extension == ".tsv" {
		return parseCSV(p.relative(path), content)
	}
	if data, err = yamltree.Parse(p.relative(path), content); err != nil {
		return nil, err
	}
	return rows, p.decode(data, "data", &rows)
}
