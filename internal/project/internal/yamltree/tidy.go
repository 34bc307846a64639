package yamltree

import (
	"regexp"
	"strings"
)

// People write steps and names as sentences, and YAML reads a sentence's
// colon, opening quote, {{template}} or #number as syntax: an error at best,
// and at worst a check cut short. tidy quotes such sentences first.

var (
	// indentation, list dashes, key, value
	lineParts = regexp.MustCompile(`^( *)((?:-[ \t]+)*)(?:("[\w-]+"|'[\w-]+'|[a-z_][\w-]*|<<)[ \t]*:(?:[ \t]+|$))?(.*)$`)
	// A value that is YAML on purpose: a whole quoted scalar, a flow map or list, an alias, an anchor, a tag or a comment.
	deliberate = regexp.MustCompile(`^(?:(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\[.*\]|\*[\w-]+)\s*(?:\s#.*)?$|\{(?:[^{]|$)|\[$|&[\w-]+(?:\s|$)|!!|#|$)`)
	openQuote  = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*\\?|'(?:[^']|'')*)$`)
	blockStart = regexp.MustCompile(`^[|>][-+0-9]*\s*(?:#.*)?$`)
	misread    = regexp.MustCompile(`^["'{\[*&!%@` + "`" + `]|:(?:\s|$)|\s#\S`)
	// A comment needs a space after its #, so that "order #12" stays in the step.
	comment = regexp.MustCompile(`\s+#+(?:\s.*)?$`)
	quoted  = regexp.MustCompile(`"[^"]*"|“[^”]*”`)

	dashAndKey       = regexp.MustCompile(`^(?:-[ \x{a0}]+)?(?:[\w-]+\x{a0}*:[ \x{a0}]*)?`)
	anyKey           = regexp.MustCompile(`^[\w.-]+:\s+`)
	quotedOrTemplate = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|[:,\[]\s*\{\{\w+:[\w.-]+\}\}`)
)

var sentenceKeys = map[string]bool{
	"step": true, "if": true, "while": true, "todo": true, "android": true, "ios": true, "web": true,
	"name": true, "context": true, "description": true, "selector": true,
}

// tidy changes lines in place, and keeps each at its number.
func tidy(lines []string) *slip {
	for i, line := range lines {
		lines[i] = spaceIndent(line)
	}
	stepsAt, itemsAt := -1, -1 // the columns of the open "steps:" and of its dashes
	var outer [][2]int         // the same for the lists around a group's
	openBraces := 0            // of a flow map that spans lines, as in JSON
	for i := 0; i < len(lines); i++ {
		parts := lineParts.FindStringSubmatch(lines[i])
		indent, dashes, key, text := len(parts[1]), parts[2], strings.Trim(parts[3], `"'`), strings.TrimSpace(parts[4])
		if dashes+key == "" && isBlank(text) {
			continue
		}
		if openBraces > 0 || opensFlowMap(key, text) {
			bare := quoted.ReplaceAllString(text, "")
			openBraces = max(0, openBraces+strings.Count(bare, "{")-strings.Count(bare, "}"))
			lines[i] = quoteTemplates(lines[i])
			continue
		}
		for indent < stepsAt || indent == stepsAt && dashes == "" {
			stepsAt, itemsAt, outer = outer[len(outer)-1][0], outer[len(outer)-1][1], outer[:len(outer)-1]
		}
		if stepsAt >= 0 && itemsAt < 0 {
			itemsAt = indent
		}
		if key == "steps" || key == "finally" {
			outer = append(outer, [2]int{stepsAt, itemsAt})
			stepsAt, itemsAt = indent+len(dashes), -1
		}
		isStep := key == "" && dashes != "" && stepsAt >= 0 && indent == itemsAt
		if key != "" {
			indent += len(dashes)
		}
		current := entry{text: text, key: key, listed: dashes != "", indent: indent, amongSteps: stepsAt >= 0 && indent == itemsAt}
		current.step = isStep || stepsAt >= 0 && sentenceKeys[key]
		if found := current.slip(lines[i+1:]); found != nil {
			found.line += i
			return found
		}
		i += quoteEntry(lines[i:], parts[4], indent, isStep || sentenceKeys[key])
	}
	return nil
}

// quoteEntry quotes the value that ends the first line where YAML would misread it, and returns how many more lines that value takes.
func quoteEntry(lines []string, value string, indent int, isSentence bool) (more int) {
	text, start := strings.TrimSpace(value), len(lines[0])-len(value)
	switch {
	case blockStart.MatchString(text) || openQuote.MatchString(text):
		more = continuation(lines[1:], indent)
	case isSentence && !deliberate.MatchString(text):
		more = continuation(lines[1:], indent)
		quoteSentence(lines[:1+more], start)
	default:
		lines[0] = lines[0][:start] + quoteValue(value)
	}
	return more
}

func isBlank(text string) bool { return text == "" || text[0] == '#' }

func opensFlowMap(key, text string) bool {
	return key == "" && strings.HasPrefix(text, "{") && deliberate.MatchString(text) || text == "{"
}

// spaceIndent turns tabs, and the no-break spaces of text pasted from a page, into spaces.
func spaceIndent(line string) string {
	text := strings.TrimLeft(line, " \t\u00a0")
	indent := line[:len(line)-len(text)]
	if strings.ContainsAny(indent, "\t\u00a0") {
		indent = strings.NewReplacer("\t", "  ", "\u00a0", " ").Replace(indent)
	}
	if strings.Contains(text, "\u00a0") {
		syntax := dashAndKey.FindString(text)
		text = strings.ReplaceAll(syntax, "\u00a0", " ") + text[len(syntax):]
	}
	return indent + text
}

// continuation counts the lines that carry on a value: those indented past its owner.
func continuation(lines []string, indent int) int {
	count := 0
	for i, line := range lines {
		if text := strings.TrimLeft(line, " "); text != "" {
			if len(line)-len(text) <= indent {
				break
			}
			count = i + 1
		}
	}
	return count
}

// quoteSentence rewrites the value that starts at column from of the first line, if YAML would misread it.
func quoteSentence(lines []string, from int) {
	var words []string
	for i, line := range lines {
		if i == 0 {
			line = line[from:]
		} else if parts := lineParts.FindStringSubmatch(line); parts[3] != "" || parts[2] != "" {
			return // a misplaced key or step, which the parser reports
		}
		if line = strings.TrimSpace(line); line != "" && line != "#" && !strings.HasPrefix(line, "# ") {
			words = append(words, withoutComment(line))
		}
	}
	sentence := strings.Join(words, " ")
	if !misread.MatchString(sentence) && !strings.Contains(sentence, " # ") {
		return
	}
	if curly := curlyQuoted.FindStringSubmatch(sentence); curly != nil {
		sentence = curly[1] + curly[2]
	}
	lines[0] = lines[0][:from] + singleQuoted(sentence)
	clear(lines[1:])
}

func withoutComment(line string) string {
	outsideQuotes := quoted.ReplaceAllStringFunc(line, func(label string) string { return strings.Repeat("x", len(label)) })
	if at := comment.FindStringIndex(outsideQuotes); at != nil {
		return line[:at[0]]
	}
	return line
}

// quoteValue quotes a value that starts with a template, which YAML would take for a map.
func quoteValue(value string) string {
	switch key := anyKey.FindString(value); {
	case key != "":
		return key + quoteValue(value[len(key):])
	case strings.HasPrefix(value, "{{"):
		return singleQuoted(strings.TrimSpace(withoutComment(value)))
	case strings.HasPrefix(value, "{") || strings.HasPrefix(value, "["):
		return quoteTemplates(value)
	}
	return value
}

// quoteTemplates quotes the templates that stand alone as values inside { } or [ ].
func quoteTemplates(flow string) string {
	return quotedOrTemplate.ReplaceAllStringFunc(flow, func(match string) string {
		if start := strings.Index(match, "{{"); match[0] != '"' && match[0] != '\'' {
			return match[:start] + singleQuoted(match[start:])
		}
		return match
	})
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
