package project

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tapfarm/internal/base/fault"
)

var (
	// The labels that spreadsheets and people give to a row that sums up the others.
	totalsLabel = regexp.MustCompile(`(?i)^(?:(?:grand|sub|overall)[ -]?)?(?:totals?|sum|average|avg|mean|summe|gesamt(?:summe|ergebnis)?|ergebnis|totale|totaal|somme|suma|soma|total g[eé]n[eé]ral|итого|合計|合计|总计)(?: ?\(.*\))?[ :.]*$`)
	unitLabel   = regexp.MustCompile(`(?i)^(?:[(\[][^\d]{1,20}[)\]]|(?:in )?(?:[%‰\p{Sc}]|°[cf]?|[kmcµ]?[gml]|[km]?(?:wh?|hz|v)|[kmgt]i?b|ms|s|secs?|seconds|mins?|minutes|h|hrs?|hours|days|weeks|months|years|yrs|lbs?|oz|ft|mi|mph|px|pcs?|pieces|items|units?|count|percent|cents|dollars|euros?|usd|eur|gbp|jpy|cny|chf|cad|aud|inr)(?:/\pL+)?)$`)
	// textUnit is what a units row has in a column of words.
	textUnit = regexp.MustCompile(`(?i)^(?:units?:?|text|string|name|id|label|none|date|[ymd]{2,4}(?:[-/.][ymd]{2,4}){2})$`)
	amount   = regexp.MustCompile(`^[-+(]?\p{Sc}?\s*[-+]?\d[\d.,'\s\pZ]*[\p{Sc}%]?\)?$`)
)

// tableRow is a row that is not blank, with its cells trimmed.
type tableRow struct {
	line  int
	cells []string
}

// variablesOf reads a table whose first row names the variables. place names a cell for a message.
func variablesOf(table []tableRow, place func(row, column int) string) ([]map[string]string, error) {
	if len(table) == 0 {
		return nil, nil
	}
	header, body := table[0], table[1:]
	var rows []map[string]string
	for i, record := range body {
		if kind := notData(header, body, i); kind != "" {
			return nil, fault.Refused("%s: this is a %s row, and would run as a test: %.80q", place(record.line, 1), kind, strings.Join(record.cells, ", ")).
				Remedy("Delete it. If it is meant as a test, give the rows names in a `case` column.")
		}
		row := map[string]string{}
		for column, name := range header.cells {
			value := record.cells[column]
			if name == "" && value == "" {
				continue
			}
			if _, twice := row[name]; twice || !variableName.MatchString(name) {
				return nil, fault.Refused("%s: column %d is headed %q", place(header.line, column+1), column+1, name).
					Remedy("Head each column with a variable name of its own: letters, digits and _. Delete any title above them.")
			}
			row[name] = value
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// notData names the kind of a row that describes the others, or is "".
func notData(header tableRow, body []tableRow, i int) string {
	cells := body[i].cells
	named := slices.IndexFunc(header.cells, func(name string) bool { return strings.EqualFold(name, "case") })
	switch {
	case slices.Equal(cells, header.cells):
		return "second header"
	case len(body) == 1:
	case named >= 0 && !isFiller(cells[named]) && !totalsLabel.MatchString(cells[named]) && !textUnit.MatchString(cells[named]) && !unitLabel.MatchString(cells[named]):
	case isLabelledTotals(cells) || i == len(body)-1 && sumsUp(cells, body[:i]):
		return "totals"
	case i == 0 && isUnits(cells, body[1:]):
		return "units"
	}
	return ""
}

func isFiller(cell string) bool {
	return strings.Trim(cell, "-–—") == "" || strings.EqualFold(cell, "n/a")
}

// isLabelledTotals is a label such as "Total" beside nothing but figures.
func isLabelledTotals(cells []string) bool {
	worded := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool {
		return isFiller(cell) || cell[0] == '=' || unicode.IsDigit(rune(cell[0])) || amount.MatchString(cell) || unitLabel.MatchString(cell)
	})
	return len(worded) == 1 && totalsLabel.MatchString(worded[0]) && len(cells) > 1
}

// sumsUp reports whether a row has the sums of the rows above, and a blank or a label such as "Total" where they all have words.
func sumsUp(cells []string, above []tableRow) bool {
	sums, marked := 0, false
	for column, cell := range cells {
		sum, numbers, blanks := 0.0, 0, 0
		for _, row := range above {
			if value, ok := plainNumber(row.cells[column]); ok {
				sum, numbers = sum+value, numbers+1
			} else if row.cells[column] == "" {
				blanks++
			}
		}
		switch value, ok := plainNumber(cell); {
		case ok && numbers > 1 && value != 0 && math.Abs(value-sum) < 0.005:
			sums++
		case isFiller(cell) || totalsLabel.MatchString(cell) || strings.HasPrefix(strings.ToLower(cell), "total "):
			marked = marked || blanks == 0
		default:
			return false
		}
	}
	return sums > 0 && marked
}

func plainNumber(cell string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.TrimFunc(cell, func(r rune) bool { return unicode.Is(unicode.Sc, r) || r == ' ' }), 64)
	return value, err == nil
}

// isUnits is a row of units and blanks, which has no figure where the rows below have nothing else.
func isUnits(cells []string, below []tableRow) bool {
	overFigures := false
	for column, cell := range cells {
		figures := !slices.ContainsFunc(below, func(row tableRow) bool {
			return !isFiller(row.cells[column]) && !amount.MatchString(row.cells[column])
		})
		switch unit := unitLabel.MatchString(cell); {
		case unit || isFiller(cell):
			overFigures = overFigures || figures && cell != ""
		case figures || !textUnit.MatchString(cell):
			return false
		}
	}
	return overFigures
}
