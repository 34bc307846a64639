package project_test

import (
	"archive/zip"
	"fmt"
	"maps"
	"strings"
	"testing"

	"tapfarm/internal/project"
)

// The styles of the test workbooks, by their place: number formats as Excel stores them.
var formats = []string{"", "00000", "[$€-2]\\ #,##0.00", "d mmm yyyy", "h:mm AM/PM", `_("$"* #,##0.00_);_("$"* \(#,##0.00\)`, "0"}

const (
	regionalDate = 7 // the built-in format 14
	percent      = 8 // the built-in format 10
)

// xlsx writes a workbook as Excel lays it out. A sheet is its attributes and its XML.
func xlsx(t *testing.T, more string, sheets ...[2]string) string {
	const main, relations = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`, "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const links = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	var list, targets, codes string
	styles, parts := `<xf numFmtId="0"/>`, map[string]string{}
	for i, sheet := range sheets {
		list += fmt.Sprintf(`<sheet %s sheetId="%d" r:id="r%[2]d"/>`, sheet[0], i+1)
		targets += fmt.Sprintf(`<Relationship Id="r%d" Type="%s/worksheet" Target="worksheets/sheet%[1]d.xml"/>`, i+1, relations)
		parts[fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)] = `<worksheet` + main + `>` + sheet[1] + `</worksheet>`
	}
	for i, code := range formats[1:] {
		codes += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode='%s'/>`, 164+i, code)
		styles += fmt.Sprintf(`<xf numFmtId="%d"/>`, 164+i)
	}
	maps.Copy(parts, map[string]string{
		"_rels/.rels":                links + `<Relationship Id="r" Type="` + relations + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/_rels/workbook.xml.rels": links + targets + `</Relationships>`,
		"xl/workbook.xml":            `<workbook` + main + ` xmlns:r="` + relations + `"><sheets>` + list + `</sheets>` + more + `</workbook>`,
		"xl/styles.xml":              `<styleSheet` + main + `><numFmts>` + codes + `</numFmts><cellXfs>` + styles + `<xf numFmtId="14"/><xf numFmtId="10"/></cellXfs></styleSheet>`,
	})
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := archive.Create(name)
		check(t, err)
		fmt.Fprint(part, content)
	}
	check(t, archive.Close())
	return out.String()
}

// grid is a sheet's rows. A cell is its XML, or else a text.
func grid(rows ...string) string {
	var out strings.Builder
	for i, row := range rows {
		row, hidden := strings.CutPrefix(row, "hidden:")
		fmt.Fprintf(&out, `<row r="%d" hidden="%t">`, i+1, hidden)
		for cell := range strings.SplitSeq(row, "|") {
			if !strings.HasPrefix(cell, "<") {
				cell = `<c t="inlineStr"><is><t xml:space="preserve">` + cell + `</t></is></c>`
			}
			out.WriteString(cell)
		}
		out.WriteString("</row>")
	}
	return "<sheetData>" + out.String() + "</sheetData>"
}

func figure(style int, value string) string {
	return fmt.Sprintf(`<c s="%d"><v>%s</v></c>`, style, value)
}

func only(sheet string) [2]string { return [2]string{`name="My data"`, sheet} }

func loadWorkbook(t *testing.T, data, content string) (*project.Project, []string, error) {
	p := files{"a.yaml": oneStep + "data: " + data + "\n", "rows.xlsx": content, "~$rows.xlsx": "\x05Ada", "rows.xls": content}.load(t)
	tests, err := p.LoadTest("a.yaml")
	var rows []string
	for _, test := range tests {
		rows = append(rows, fmt.Sprint(test.Vars))
	}
	return p, rows, err
}

func TestCellsAreReadAsShown(t *testing.T) {
	cells := [][2]string{
		{figure(1, "1067"), "01067"}, {"007", "007"}, {" Ada ", "Ada"}, {figure(2, "1249.5"), "€ 1,249.50"}, {figure(5, "-18"), "$(18.00)"},
		{figure(3, "47881"), "2 Feb 2031"}, {figure(regionalDate, "47882"), "2031-02-03"}, {figure(4, "0.75"), "6:00 PM"},
		{figure(percent, "0.045"), "4.50%"}, {figure(0, "0.30000000000000004"), "0.3"}, {figure(6, "2.5"), "3"}, {figure(0, "4915112345678"), "4915112345678"},
		{figure(2, "1.0049999999999999"), "€ 1.01"}, {figure(2, "9.995"), "€ 10.00"}, {figure(2, "1234.565"), "€ 1,234.57"}, {figure(2, "1.0045"), "€ 1.00"},
		{figure(5, "-1.005"), "$(1.01)"}, {figure(percent, "0.01005"), "1.01%"}, {figure(0, "1.005"), "1.005"},
		{`<c t="b"><v>1</v></c>`, "TRUE"}, {`<c s="2"><f>1+1</f><v>2</v></c>`, "€ 2.00"}, {`<c t="str"><f>"a"&amp;"b"</f><v>ab</v></c>`, "ab"}, {`<c t="str"><f>""</f><v></v></c>`, ""},
	}
	rows, want := []string{"", "case|v"}, []string(nil)
	for i, cell := range cells {
		rows, want = append(rows, fmt.Sprint("n", i, "|", cell[0]), " |"), append(want, fmt.Sprintf("map[case:n%d v:%s]", i, cell[1]))
	}
	_, got, err := loadWorkbook(t, "rows.xlsx", xlsx(t, "", only(grid(rows...))))
	check(t, err)
	equal(t, got, want)

	_, got, err = loadWorkbook(t, "{file: rows.xlsx, dates: DD/MM/YYYY}", xlsx(t, "", only(grid("v", figure(regionalDate, "47882")))))
	check(t, err)
	equal(t, got, []string{"map[v:03/02/2031]"})
}

func TestMergedAndHiddenCells(t *testing.T) {
	sheet := `<cols><col min="3" max="3" hidden="1"/></cols>` + grid("role|user|a note", "admin|ada|x", "|bob", "|", `hidden:guest|<c t="e"><v>#N/A</v></c>`, "|eve") +
		`<mergeCells><mergeCell ref="A2:A4"/><mergeCell ref="A5:A1048576"/></mergeCells>`
	p, got, err := loadWorkbook(t, "rows.xlsx", xlsx(t, "", only(sheet)))
	check(t, err)
	equal(t, got, []string{"map[role:admin user:ada]", "map[role:admin user:bob]", "map[role:guest user:eve]"})
	equal(t, p.Warnings(), []string{`rows.xlsx: sheet "My data" has data in hidden cells, which is left out: column C, row 5`})
}

func TestChoosingASheet(t *testing.T) {
	old, empty, notes := [2]string{`name="Old" state="hidden"`, grid("v", "old")}, [2]string{`name="Sheet3"`, "<sheetData/>"}, [2]string{`name="Notes"`, grid("Ask Ada")}
	for data, want := range map[string]string{"rows.xlsx": "new", "{file: rows.xlsx, sheet: old}": "old"} {
		_, got, err := loadWorkbook(t, data, xlsx(t, "", old, empty, only(grid("v", "new"))))
		check(t, err)
		equal(t, got, []string{"map[v:" + want + "]"})
	}
	two := xlsx(t, "", notes, only(grid("v", "new")))
	for data, want := range map[string]string{
		"rows.xlsx": `["Notes" "My data"] all have`, "{file: rows.xlsx, sheet: Data}": `called "Data"`, "~$rows.xlsx": "lock file", "rows.xls": "Save it as",
		"none.xlsx": "does not exist", "{file: rows.csv, sheet: A}": "belong to an .xlsx",
	} {
		_, _, err := loadWorkbook(t, data, two)
		refused(t, err, want)
	}
}

func TestWorkbooksThatAreRefused(t *testing.T) {
	with := func(rows ...string) string { return xlsx(t, "", only(grid(rows...))) }
	for want, content := range map[string]string{
		"'My data'!B2: the formula's result is not saved":   with("a|b", "x|<c><f>1+1</f><v/></c>"),
		"'My data'!A2: the formula's result is not saved":   xlsx(t, `<calcPr fullCalcOnLoad="1"/>`, only(grid("a", "<c><f>1+1</f><v>0</v></c>"))),
		"'My data'!A3: the cell shows the error #DIV/0!":    with("a", "x", `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`),
		"'My data'!A2: the number is too long":              with("card", figure(0, "4111111111111110")),
		"'My data'!B2: the number is too long":              with("a|card", "x|"+figure(6, "4111111111111110")),
		"'My data'!A5: this is a totals row":                with("item|price", "a|"+figure(2, "1"), "b|"+figure(2, "2"), "", "Total|"+`<c s="2"><f>SUM(B2:B3)</f><v>3</v></c>`),
		`'My data'!A1: column 1 is headed "Our buyers"`:     with("Our buyers", "a|b", "1|2"),
		`'My data'!B1: column 2 is headed ""`:               with("a", "1|2"),
		"'My data'!XFD1: a sheet may have at most 256":      with(`<c r="XFD1"><v>1</v></c>`),
		"a sheet may have at most 10000 rows":               with(strings.Split("a"+strings.Repeat(",x", 10_001), ",")...),
		`damaged: sheet "My data"`:                          with("a", "x", "<c><v>1</c>", "y"),
		"damaged: zip":                                      with("a", "x")[:200],
		"unpacks to more than the limit of 32 MB":           with("a", strings.Repeat(" ", 33<<20)),
		"this is not an .xlsx workbook, or it has a passwo": "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
	} {
		_, _, err := loadWorkbook(t, "rows.xlsx", content)
		refused(t, err, "rows.xlsx: ", want)
	}
}
