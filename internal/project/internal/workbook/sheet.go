package workbook

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"tapfarm/internal/base/fault"
)

// Sheet is the rows that are neither blank nor hidden. All have the same number of cells, which are trimmed.
type Sheet struct {
	Name string
	Rows []Row
	// Hidden names the rows and columns that have something in them and were left out. A hidden column's cells are empty.
	Hidden []string
}

// Row is one row of a Sheet.
type Row struct {
	Number int
	Cells  []string
}

// Cell names a cell as Excel does: Buyers!B7. Both numbers count from 1.
func (s *Sheet) Cell(row, column int) string {
	cell, _ := excelize.CoordinatesToCellName(column, row)
	if strings.ContainsAny(s.Name, " -!") {
		return "'" + s.Name + "'!" + cell
	}
	return s.Name + "!" + cell
}

func readSheet(file *excelize.File, o *outline, maxRows int) (*Sheet, error) {
	s := &Sheet{Name: o.name}
	if err := s.readRows(file, o, maxRows); err != nil {
		return nil, err
	}
	width := 0
	for _, row := range s.Rows {
		width = max(width, len(row.Cells))
	}
	for i, row := range s.Rows {
		s.Rows[i].Cells = append(row.Cells, make([]string, width-len(row.Cells))...)
	}
	if err := s.spread(o.merged); err != nil {
		return nil, damaged(err)
	}
	s.leaveOutHidden(o, width)
	return s, nil
}

func (s *Sheet) readRows(file *excelize.File, o *outline, maxRows int) error {
	rows, err := file.Rows(s.Name)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	size := 0 // of the text, which may be more than the file's, since cells share it
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return damaged(err)
		} else if len(cells) > maxColumns {
			return fmt.Errorf("%s: a sheet may have at most %d columns", s.Cell(number, len(cells)), maxColumns)
		}
		for i := range cells {
			cells[i], size = roundedAsExcel(strings.TrimSpace(cells[i]), o.halves[place{number, i + 1}]), size+len(cells[i])
			if err := o.check(place{number, i + 1}, cells[i]); err != nil {
				return fault.Refused("%s: %w", s.Cell(number, i+1), err)
			}
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			s.Rows = append(s.Rows, Row{number, cells})
		}
		if len(s.Rows) > maxRows || size > maxUnpackedBytes {
			return fmt.Errorf("%s: a sheet may have at most %d rows of data, and %d MB of text", s.Cell(number, 1), maxRows-1, maxUnpackedBytes>>20)
		}
	}
	if err := rows.Error(); err != nil {
		return damaged(err)
	}
	return nil
}

// shortened is a long number with an exponent, or with the zeros that Excel puts in place of its 16th digit and those after it.
var shortened = regexp.MustCompile(`\dE\+\d+$|^-?\d{15}0+$`)

// check refuses a visible cell whose text is not the value that its author meant.
func (o *outline) check(at place, shown string) error {
	switch {
	case o.hiddenRows[at.row] || o.hiddenColumns[at.column]:
	case o.unsaved[at]:
		return fault.Refused("the formula's result is not saved in the file").Remedy("Open the workbook in a spreadsheet program, and save it.")
	case o.failed[at]:
		return fault.Refused("the cell shows the error %s", shown).Remedy("Mend its formula.")
	case o.long[at] && shortened.MatchString(shown):
		return fault.Refused("the number is too long for Excel, which shows it as %s", shown).Remedy("Format the cell as Text, and type it again.")
	}
	return nil
}

// spread gives every cell of a merged area the text that is shown across it. A row that has nothing of its own stays blank.
func (s *Sheet) spread(merged [][2]place) error {
	room := len(s.Rows) * maxColumns
	for _, area := range merged {
		first, found := slices.BinarySearchFunc(s.Rows, area[0].row, func(row Row, number int) int { return row.Number - number })
		if !found || area[0].column > len(s.Rows[first].Cells) {
			continue
		}
		text := s.Rows[first].Cells[area[0].column-1]
		for i := first; i < len(s.Rows) && s.Rows[i].Number <= area[1].row; i++ {
			if room -= max(1, min(area[1].column, maxColumns)-area[0].column+1); room < 0 {
				return errors.New("its merged cells overlap")
			}
			for column := area[0].column; column <= min(area[1].column, len(s.Rows[i].Cells)); column++ {
				s.Rows[i].Cells[column-1] = text
			}
		}
	}
	return nil
}

func (s *Sheet) leaveOutHidden(o *outline, width int) {
	for column := range width {
		if o.hiddenColumns[column+1] && slices.ContainsFunc(s.Rows, func(row Row) bool { return row.Cells[column] != "" }) {
			name, _ := excelize.ColumnNumberToName(column + 1)
			s.Hidden = append(s.Hidden, "column "+name)
			for _, row := range s.Rows {
				row.Cells[column] = ""
			}
		}
	}
	s.Rows = slices.DeleteFunc(s.Rows, func(row Row) bool {
		if o.hiddenRows[row.Number] {
			s.Hidden = append(s.Hidden, fmt.Sprint("row ", row.Number))
		}
		return o.hiddenRows[row.Number] || strings.Join(row.Cells, "") == ""
	})
}
