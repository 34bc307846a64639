package workbook

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// place is a cell's row and column, from 1.
type place struct{ row, column int }

// outline is what excelize's reader of rows does not tell. That one also ends in silence at broken XML,
// and excelize's other calls make room for every cell up to the farthest.
type outline struct {
	name           string
	hidden, filled bool
	hiddenRows     map[int]bool
	hiddenColumns  [maxColumns + 1]bool
	merged         [][2]place
	// unsaved has the formulas whose results are not in the file, failed those that show an error, and long the numbers of over 11 digits.
	unsaved, failed, long map[place]bool
	// halves has the numbers that end in 5, as beforeHalf gives them.
	halves map[place]string

	recalculates bool // the program that wrote the file left its formulas for Excel to work out
	at           place
}

func scanSheets(file *excelize.File) (all []*outline, _ error) {
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := xml.Unmarshal(part(file, "xl/_rels/workbook.xml.rels"), &links); err != nil || file.WorkBook == nil {
		return nil, errors.New("it has no list of sheets")
	}
	parts := map[string]string{}
	for _, link := range links.All {
		if parts[link.ID] = path.Join("xl", link.Target); path.IsAbs(link.Target) {
			parts[link.ID] = path.Clean(link.Target[1:])
		}
	}
	calc, scanned := file.WorkBook.CalcPr, map[string]bool{}
	recalculates := calc != nil && calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad
	for _, sheet := range file.WorkBook.Sheets.Sheet {
		o := &outline{
			name: sheet.Name, hidden: sheet.State != "" && sheet.State != "visible", recalculates: recalculates,
			hiddenRows: map[int]bool{}, unsaved: map[place]bool{}, failed: map[place]bool{}, long: map[place]bool{}, halves: map[place]string{},
		}
		content := part(file, parts[sheet.ID])
		if content == nil || scanned[parts[sheet.ID]] {
			return nil, fmt.Errorf("sheet %q is missing", sheet.Name)
		}
		if err := o.scan(xml.NewDecoder(bytes.NewReader(content))); err != nil {
			return nil, fmt.Errorf("sheet %q: %w", sheet.Name, err)
		}
		all, scanned[parts[sheet.ID]] = append(all, o), true
	}
	return all, nil
}

func part(file *excelize.File, name string) []byte {
	stored, _ := file.Pkg.Load(name)
	content, _ := stored.([]byte)
	return content
}

func (o *outline) scan(decoder *xml.Decoder) error {
	for {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok {
			err = o.element(decoder, start)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (o *outline) element(decoder *xml.Decoder, start xml.StartElement) (err error) {
	hidden, _ := strconv.ParseBool(attribute(start, "hidden"))
	number := func(name string) int { n, _ := strconv.Atoi(attribute(start, name)); return n }
	switch start.Name.Local {
	case "row":
		if row := number("r"); row != 0 && row <= o.at.row {
			return fmt.Errorf("row %d is out of order", row)
		}
		if o.at = (place{max(number("r"), o.at.row+1), 0}); hidden {
			o.hiddenRows[o.at.row] = true
		}
	case "col":
		for column := max(number("min"), 1); column <= min(number("max"), maxColumns); column++ {
			o.hiddenColumns[column] = hidden
		}
	case "mergeCell":
		first, last, _ := strings.Cut(attribute(start, "ref"), ":")
		var area [2]place
		if area[0], err = placeOf(first); err == nil && last != "" {
			area[1], err = placeOf(last)
			o.merged = append(o.merged, area)
		}
	case "c":
		return o.cell(decoder, start)
	}
	return err
}

func (o *outline) cell(decoder *xml.Decoder, start xml.StartElement) error {
	var c struct {
		Value   *string   `xml:"v"`
		Formula *struct{} `xml:"f"`
		Inline  *struct{} `xml:"is"`
	}
	err := decoder.DecodeElement(&c, &start)
	if o.at.column++; attribute(start, "r") != "" && err == nil {
		var at place
		at, err = placeOf(attribute(start, "r"))
		o.at.column = at.column
	}
	kind, value := attribute(start, "t"), ""
	if c.Value != nil {
		value = *c.Value
	}
	o.filled = o.filled || value != "" || c.Formula != nil || c.Inline != nil
	number, _ := strconv.ParseFloat(value, 64)
	switch {
	case kind == "e":
		o.failed[o.at] = true
	case c.Formula != nil && (c.Value == nil || value == "" && kind != "str" || value == "0" && o.recalculates):
		o.unsaved[o.at] = true
	case kind != "" && kind != "n":
	case max(number, -number) >= 1e11:
		o.long[o.at] = true
	case beforeHalf(number) != "":
		o.halves[o.at] = beforeHalf(number)
	}
	return err
}

func attribute(start xml.StartElement, name string) string {
	for _, a := range start.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func placeOf(cell string) (p place, err error) {
	p.column, p.row, err = excelize.CellNameToCoordinates(cell)
	return p, err
}
