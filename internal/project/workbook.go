package project

import (
	"fmt"
	"strings"

	"tapfarm/internal/project/internal/workbook"
)

// workbookKeys are `data` where a workbook's name is not enough.
type workbookKeys struct {
	File  string `yaml:"file" required:"true" short:"true"`
	Sheet string `yaml:"sheet"`
	Dates string `yaml:"dates"`
}

func (p *Project) readWorkbook(path string, keys workbookKeys) ([]map[string]string, error) {
	file := p.relative(path)
	sheet, err := workbook.Read(path, file, workbook.Options{Sheet: keys.Sheet, Dates: keys.Dates, MaxRows: maxRows + 1})
	if err != nil {
		return nil, err
	}
	if len(sheet.Hidden) > 0 {
		p.warn(fmt.Sprintf("%s: sheet %q has data in hidden cells, which is left out: %s", file, sheet.Name, listSome(sheet.Hidden)))
	}
	table := make([]tableRow, len(sheet.Rows))
	for i, row := range sheet.Rows {
		table[i] = tableRow{row.Number, row.Cells}
	}
	return variablesOf(table, func(row, column int) string { return file + ": " + sheet.Cell(row, column) })
}

func listSome(all []string) string {
	const most = 5
	if len(all) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(all[:most], ", "), len(all)-most)
	}
	return strings.Join(all, ", ")
}
