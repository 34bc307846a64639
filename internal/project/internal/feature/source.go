package feature

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"tapfarm/internal/base/fault"
)

// maxLineBytes is under what the parser's scanner takes.
const maxLineBytes = 60 << 10

// source is a file's lines. Gherkin takes any line that it does not know for a description,
// and drops what follows a row's last bar, so those are looked at here.
type source struct {
	file    string
	lines   []string
	dialect *gherkin.Dialect
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

func newSource(file string, text []byte) (*source, error) {
	s := &source{file: file, lines: lineEnd.Split(string(text), -1)}
	for i, line := range s.lines {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, s.refuse(i+1, "the file is not UTF-8").Remedy("Save it as UTF-8.")
		}
		if len(line) > maxLineBytes {
			return nil, s.refuse(i+1, "the line is longer than the limit of %d KB", maxLineBytes>>10)
		}
		// Text that was copied from a web page has no-break spaces, which only a value may keep.
		rest := strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
		words := len(rest)
		if value := strings.IndexAny(rest, `"|`); value >= 0 {
			words = value
		}
		indent := strings.Repeat(" ", utf8.RuneCountInString(line[:len(line)-len(rest)]))
		s.lines[i] = indent + strings.ReplaceAll(rest[:words], "\u00a0", " ") + rest[words:]
	}
	return s, nil
}

func (s *source) refuse(line int, format string, args ...any) *fault.Error {
	return fault.Refused("%s:%d: "+format, append([]any{s.file, line}, args...)...)
}

// parse returns nil for a file with no feature in it.
func (s *source) parse() (*messages.Feature, error) {
	builder := gherkin.NewAstBuilder(func() string { return "" })
	parser := gherkin.NewParser(builder)
	parser.StopAtFirstError(true)
	if err := parser.Parse(gherkin.NewScanner(strings.NewReader(strings.Join(s.lines, "\n"))), gherkin.NewMatcher(gherkin.DialectsBuiltin())); err != nil {
		return nil, s.explain(err)
	}
	parsed := builder.GetGherkinDocument().Feature
	if parsed == nil {
		return nil, nil
	}
	s.dialect = gherkin.DialectsBuiltin().GetDialect(parsed.Language)
	if err := s.checkFeature(parsed); err != nil {
		return nil, err
	}
	return parsed, nil
}

var parserError = regexp.MustCompile(`\((\d+):\d+\): (.*)`)

// explain words the parser's error, which lists the names of its tokens.
func (s *source) explain(err error) error {
	parts := parserError.FindStringSubmatch(err.Error())
	if parts == nil {
		return s.refuse(1, "%w", err)
	}
	line, _ := strconv.Atoi(parts[1]) // it is all digits
	line = max(1, min(line, len(s.lines)))
	switch message, written := parts[2], strings.TrimSpace(s.lines[line-1]); {
	case strings.HasPrefix(message, "unexpected end of file") && !strings.Contains(message, "#Empty") && strings.Contains(message, "#DocStringSeparator"):
		return s.refuse(line, "the file ends inside a doc string").Remedy(`Close it with """.`)
	case strings.HasPrefix(message, "unexpected end of file"):
		return s.refuse(line, "the file ends too early").Remedy("Tags need a feature, a scenario or examples under them.")
	case strings.HasPrefix(message, "expected:") && strings.Contains(message, "#FeatureLine"):
		return s.refuse(line, "%q stands before the feature", written).Remedy("Start with `Feature:`. In another language, the first line is like `# language: de`.")
	case strings.HasPrefix(message, "expected:"):
		return s.refuse(line, "%q cannot stand here", written).
			Remedy("A step is one line that starts with Given, When, Then, And or But. Letter case counts, and a heading has no space before its colon.")
	case strings.HasPrefix(message, "inconsistent cell count"):
		return s.refuse(line, "the row has another number of cells than the first one").Remedy(`End each row with |, and write a bar within a cell as \|.`)
	default:
		return s.refuse(line, "%s", message)
	}
}

func (s *source) checkFeature(feature *messages.Feature) error {
	// A feature's description is prose, which may well start with "When", unless nothing else is there.
	errs := []error{s.checkDescription(feature.Location, feature.Description, len(feature.Children) == 0)}
	for _, child := range feature.Children {
		errs = append(errs, s.checkChild(child.Background, child.Scenario)...)
		if rule := child.Rule; rule != nil {
			errs = append(errs, s.checkDescription(rule.Location, rule.Description, len(rule.Children) == 0))
			for _, inner := range rule.Children {
				errs = append(errs, s.checkChild(inner.Background, inner.Scenario)...)
			}
		}
	}
	if at := slices.IndexFunc(errs, func(err error) bool { return err != nil }); at >= 0 {
		return errs[at]
	}
	return nil
}

func (s *source) checkChild(background *messages.Background, scenario *messages.Scenario) (errs []error) {
	var steps []*messages.Step
	var rows []*messages.TableRow
	if background != nil {
		steps, errs = background.Steps, append(errs, s.checkDescription(background.Location, background.Description, true))
	}
	if scenario != nil {
		steps, errs = scenario.Steps, append(errs, s.checkDescription(scenario.Location, scenario.Description, true))
		for _, examples := range scenario.Examples {
			if errs = append(errs, s.checkDescription(examples.Location, examples.Description, true)); examples.TableHeader != nil {
				rows = append(append(rows, examples.TableHeader), examples.TableBody...)
			}
		}
	}
	for _, step := range steps {
		if step.DataTable != nil {
			rows = append(rows, step.DataTable.Rows...)
		}
	}
	for _, row := range rows {
		line := s.lines[row.Location.Line-1]
		if rest := strings.TrimSpace(line[strings.LastIndex(line, "|")+1:]); rest != "" && rest[0] != '#' {
			errs = append(errs, s.refuse(int(row.Location.Line), "%q stands after the row's last |", rest).Remedy("End each row with |."))
		}
	}
	return errs
}

// checkDescription refuses a line of a description that was meant as a heading or, with noSteps, as a step.
func (s *source) checkDescription(under *messages.Location, description string, noSteps bool) error {
	d, at := s.dialect, int(under.Line)
	headings := slices.Concat(d.ScenarioKeywords(), d.ScenarioOutlineKeywords(), d.BackgroundKeywords(), d.RuleKeywords())
	steps := slices.Concat(d.Keywords["given"], d.Keywords["when"], d.Keywords["then"], d.Keywords["and"])
	for line := range strings.Lines(description) {
		line = strings.TrimSpace(line)
		for at < len(s.lines) && strings.TrimSpace(s.lines[at]) != line {
			at++
		}
		title, _, titled := strings.Cut(line, ":")
		heading := slices.ContainsFunc(headings, func(keyword string) bool {
			return titled && strings.EqualFold(strings.Join(strings.Fields(title), " "), keyword)
		})
		first, _, _ := strings.Cut(strings.Join(strings.Fields(title), " "), " ")
		step := slices.ContainsFunc(steps, func(keyword string) bool {
			return first != "*" && strings.EqualFold(first, strings.TrimSpace(keyword)) || keyword != "* " && strings.HasPrefix(line, keyword)
		})
		if heading || step && noSteps {
			return s.refuse(at+1, "%q would be read as a description, and never run", line).
				Remedy("Write its keyword as Gherkin does, such as `Scenario:` or `Given `, with steps under a scenario. If it is prose, start it with #.")
		}
	}
	return nil
}
