package feature

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Line is a step in tapfarm's language, and the line of the file that it comes from.
type Line struct {
	Text string
	At   int
}

// Quote writes a value so that a step reads it as one value, whatever it holds.
type Quote func(value string) string

var (
	// following stands for a step's doc string or its table's values: "I should see the following items in the cart".
	following = regexp.MustCompile(`(?i)\b(?:all (?:of )?)?(?:the following|these)\b( [\pL-]+)?|\bthis(?: (?:text|message|note|value)\b|$)`)
	// goesOn are the words that may come after "the following" and are no name for the values.
	goesOn = regexp.MustCompile(`(?i)^ (?:in|into|on|under|to|as|for|at|is|are|should|must|will|do|does|appears?|shown|displayed|listed|visible)$`)
)

// withValue puts a value in the place of "the following …", or else at the end.
func withValue(text, value string) string {
	text = strings.TrimRight(text, ": ")
	for _, at := range following.FindAllStringSubmatchIndex(text, -1) {
		if strings.Count(text[:at[0]], `"`)%2 == 1 {
			continue
		}
		if at[2] >= 0 && goesOn.MatchString(text[at[2]:at[3]]) {
			at[1] = at[2]
		}
		return text[:at[0]] + value + text[at[1]:]
	}
	return text + " " + value
}

// WithDocString is the step's text with its doc string, if it has one, as a value.
func (s Step) WithDocString(quote Quote) string {
	if s.DocString == nil {
		return s.Text
	}
	return withValue(s.Text, quote(*s.DocString))
}

// Records reads the table as values for the given names: one set for each row under a header, or one set from rows of name and value.
func (s Step) Records(names []string) ([]map[string]string, error) {
	nameOf := func(cell string) string {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, strings.Join(strings.Fields(cell), "_")) }); at >= 0 {
			return names[at]
		}
		return ""
	}
	rows, known := s.Table, func(cells []string) bool {
		return !slices.ContainsFunc(cells, func(cell string) bool { return nameOf(cell) == "" })
	}
	if !known(rows[0].Cells) && len(rows[0].Cells) == 2 && known(column(rows, 0)) {
		rows = []Row{{Cells: column(rows, 0)}, {Cells: column(rows, 1)}}
	}
	if !known(rows[0].Cells) || len(rows) == 1 {
		return nil, fmt.Errorf("the table needs values under a first row, or beside a first column, that names parameters of the shared steps (%s)", strings.Join(names, ", "))
	}
	records := make([]map[string]string, len(rows)-1)
	for i, row := range rows[1:] {
		records[i] = map[string]string{}
		for j, cell := range row.Cells {
			records[i][nameOf(rows[0].Cells[j])] = cell
		}
		if len(records[i]) < len(row.Cells) {
			return nil, errors.New("the table names a parameter twice")
		}
	}
	return records, nil
}

func column(rows []Row, at int) (cells []string) {
	for _, row := range rows {
		cells = append(cells, row.Cells[at])
	}
	return cells
}

var (
	fills = regexp.MustCompile(`(?i)^(?:(?:the )?[\pL']+ )?(?:(?:have|has|am|is) )?(?:fill|enter|complet|typ|input|provid|populat|set|updat|chang)(?:e?s|e?d|e|ing)?\b`)
	// doesMore is a second action, or a condition, which rows alone would drop.
	doesMore = regexp.MustCompile(`(?i)[,;]|\b(?:and|then|but|not|never|no|if|unless|except|without)\b`)
	states   = regexp.MustCompile(`(?i)\b(?:should|must|sees?|verif(?:y|ies)|shows?|displays?|contains?)\b`)
	denies   = regexp.MustCompile(`(?i)\b(?:not|no|never|none|cannot|without|gone|hidden|absent|missing|removed|disappears?)\b|n['’]t\b`)
	inOrder  = regexp.MustCompile(`(?i)\bin (?:(?:the|this|that) )?(?:(?:following|same|exact) )?order\b|\b(?:sorted|ordered)\b|^the order (?:is|should be)\b`)
	only     = regexp.MustCompile(`(?i)\b(?:only|exactly|just)\b`)
	equals   = regexp.MustCompile(`(?i)\b(?:is|are|be)(?: (?:the following|these|as follows))?$`)
	quoted   = regexp.MustCompile(`"[^"]*"|“[^”]*”`)
)

// TableSteps are the steps that a step with a table stands for: they fill in a form, or check what is listed.
func (s Step) TableSteps(quote Quote) ([]Line, error) {
	words := quoted.ReplaceAllString(strings.TrimRight(s.Text, ":. "), `""`)
	switch {
	case fills.MatchString(words) && !doesMore.MatchString(words) && !states.MatchString(words):
		return s.form(quote)
	case !s.Check && !states.MatchString(words):
		return nil, errors.New("a table fills in a form, as after \"I fill in the form with:\", or is checked after Then; for anything else, give shared steps this sentence")
	case denies.MatchString(words) && (inOrder.MatchString(words) || only.MatchString(words) || len(s.Table) > 1 && len(s.Table[0].Cells) > 1):
		return nil, errors.New("a check that something is not there takes a plain list, with one column and in no order")
	}
	return s.checks(words, quote), nil
}

func (s Step) form(quote Quote) (lines []Line, _ error) {
	rows := s.Table
	switch width := len(rows[0].Cells); {
	case width == 2 && len(rows) > 1 && fieldHeader.MatchString(strings.Join(rows[0].Cells, "|")):
		rows = rows[1:]
	case len(rows) == 2 && (width != 2 || across(rows)):
		rows = pairs(rows)
	case width != 2:
		return nil, errors.New("a form's table has a field and its value in each row, or a row of fields over one row of values")
	}
	for _, row := range rows {
		field, value := quote(row.Cells[0]), row.Cells[1]
		text := "Set " + field + " to " + quote(value)
		if value == "" {
			text = "Clear the " + field + " field"
		}
		lines = append(lines, Line{text, row.Line})
	}
	return lines, nil
}

var (
	fieldHeader = regexp.MustCompile(`(?i)^(?:field|field[ _]?name|label|key|input|name|property|attribute)\|(?:value|input|data)$`)
	// columnWord is what people call a column or a field, and seldom a value.
	columnWord = regexp.MustCompile(`(?i)(?:^|[ _-])(?:field|value|label|key|text|name|username|firstname|lastname|title|description|item|product|option|type|id|` +
		`price|amount|total|quantity|qty|count|number|code|status|date|time|e-?mail|password|phone|address|city|country)s?$`)
)

// pairs turns a row of names over a row of values into rows of name and value.
func pairs(rows []Row) (turned []Row) {
	for i, name := range rows[0].Cells {
		turned = append(turned, Row{rows[1].Line, []string{name, rows[1].Cells[i]}})
	}
	return turned
}

// across reports whether a table of two by two has its names in its first row. The second name is then the cell
// at the top right, and otherwise that at the bottom left. A wrong choice fails the step, as no field has that name.
func across(rows []Row) bool {
	nameLike := func(cell string) (score int) {
		if looksLikeValue(cell) {
			return -1
		}
		if columnWord.MatchString(cell) {
			score += 2
		}
		if capitalised(cell) == capitalised(rows[0].Cells[0]) {
			score++
		}
		return score
	}
	return nameLike(rows[0].Cells[1]) > nameLike(rows[1].Cells[0])
}

func looksLikeValue(cell string) bool { return cell == "" || strings.ContainsAny(cell, "0123456789@{") }

func capitalised(cell string) bool { return strings.IndexFunc(cell, unicode.IsUpper) == 0 }

// checks keeps the step's own words for a plain list, so that its place and its negation count.
func (s Step) checks(words string, quote Quote) (lines []Line) {
	rows := s.entries(words)
	names := column(rows, 0)
	for i := range names {
		names[i] = quote(names[i])
	}
	list, whole := strings.Join(names, ", "), false
	if only.MatchString(words) || equals.MatchString(words) && len(rows[0].Cells) == 1 && !denies.MatchString(words) {
		lines, whole = append(lines, Line{"Verify only " + list + " are shown", s.Line}), true
	}
	if inOrder.MatchString(words) && len(rows) > 1 {
		lines, whole = append(lines, Line{"Verify the order is " + list, s.Line}), true
	}
	for i, row := range rows {
		values := slices.DeleteFunc(slices.Clone(row.Cells[1:]), func(cell string) bool { return cell == "" })
		switch {
		case len(values) == 0 && whole:
		case len(row.Cells) == 1:
			lines = append(lines, Line{withValue(s.Text, names[i]), row.Line})
		case len(values) == 0:
			lines = append(lines, Line{"Verify " + names[i] + " is visible", row.Line})
		case len(row.Cells) == 2:
			lines = append(lines, Line{"Verify " + names[i] + " shows " + quote(values[0]), row.Line})
		default:
			for _, value := range values {
				lines = append(lines, Line{"Verify the " + names[i] + " row contains " + quote(value), row.Line})
			}
		}
	}
	return lines
}

// entries are the rows to look for, each of which starts with its name. A first row that is not surely
// a header is looked for too: that may fail a good test, where leaving it out could pass a bad one.
func (s Step) entries(words string) []Row {
	rows, first := s.Table, s.Table[0].Cells
	if len(rows) == 1 {
		rows = nil
		for _, cell := range first {
			if cell != "" {
				rows = append(rows, Row{s.Table[0].Line, []string{cell}})
			}
		}
		return rows
	}
	named := func(cell string) bool {
		return cell != "" && slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.EqualFold(word, cell) || strings.EqualFold(word, cell+"s") })
	}
	headings := len(slices.DeleteFunc(slices.Clone(first), func(cell string) bool { return !named(cell) && !columnWord.MatchString(cell) }))
	switch {
	case slices.ContainsFunc(first, looksLikeValue) || 2*headings <= len(first) && (len(first) == 1 || len(rows) > 2 || !looksLikeValue(rows[1].Cells[0])):
		return rows
	case len(first) == 1 && !named(first[0]) && capitalised(first[0]):
		return rows // "Name" over "Email" is one of the labels to look for
	case len(first) > 1 && len(rows) == 2 && looksLikeValue(rows[1].Cells[0]):
		return pairs(rows)
	}
	return rows[1:]
}
