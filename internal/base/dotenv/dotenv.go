// Package dotenv reads NAME=value files. Values are taken as written, and no
// error quotes one, since they may be secrets. godotenv cannot be used: it
// always expands $NAME and drops backslashes, which silently changes a password.
package dotenv

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
)

// MaxBytes is the limit on a file.
const MaxBytes = 1 << 20

// escapes are all that a backslash does, and only between double quotes. Any other backslash is kept.
var escapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, "$", `\n`, "\n", `\r`, "\r")

var (
	assignment = regexp.MustCompile(`^\s*(?:export\s+)?([A-Za-z_][\w.-]*)\s*=[ \t]*`)
	curlyValue = regexp.MustCompile(`^(?:“([^“”]*)”|‘([^‘’]*)’)\s*(?:#.*)?$`)
	// quotedValue may span lines. Quotes behind an unusual blank, as pasted from a page, are taken off and no more.
	quotedValue = regexp.MustCompile(`^(?s:"((?:[^"\\]|\\.)*)"|[` + blanks + `]*'([^']*)'|[` + blanks + `]+"([^"]*)")`)
	// commented is an unquoted value up to its last # that follows a blank.
	commented = regexp.MustCompile(`^(.*)[` + blanks + `]#`)
)

const blanks = " \t\v\f\u0085\u00a0"

// Read parses a file. A missing one is an error that wraps fs.ErrNotExist.
func Read(path string) (map[string]string, error) {
	data, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return nil, fault.Refused("%w", err)
	}
	return Parse(path, string(data))
}

// Parse reads text, naming file in its errors.
func Parse(file, text string) (map[string]string, error) {
	values := map[string]string{}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for line := 1; text != ""; {
		entry := text[:entryEnd(text)]
		text = text[len(entry):]
		if trimmed := strings.TrimSpace(entry); trimmed != "" && trimmed[0] != '#' {
			if !utf8.ValidString(entry) || strings.ContainsRune(entry, 0) {
				return nil, fault.Refused("%s:%d: this is not UTF-8 text", file, line).Remedy("Save the file as UTF-8.")
			}
			name, value, ok := parseEntry(trimmed)
			if !ok {
				return nil, fault.Refused("%s:%d: expected NAME=value", file, line).
					Remedy("Write one NAME=value to a line, and close every quote.")
			}
			values[name] = value
		}
		line += strings.Count(entry, "\n")
	}
	return values, nil
}

var quoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

// Line is an entry that Parse reads back as value.
func Line(name, value string) string { return name + `="` + quoting.Replace(value) + "\"\n" }

// entryEnd is the end of the first line, or of the line that closes its quoted value.
func entryEnd(text string) int {
	first, _, _ := strings.Cut(text, "\n")
	from := len(assignment.FindString(first))
	if from > 0 {
		from += len(quotedValue.FindString(text[from:]))
	}
	if end := strings.IndexByte(text[from:], '\n'); end >= 0 {
		return from + end + 1
	}
	return len(text)
}

func parseEntry(entry string) (name, value string, ok bool) {
	head := assignment.FindStringSubmatch(entry)
	if head == nil {
		return "", "", false
	}
	written := entry[len(head[0]):]
	if curly := curlyValue.FindStringSubmatch(written); curly != nil {
		return head[1], curly[1] + curly[2], true
	}
	if strings.HasPrefix(written, "#") {
		if strings.HasSuffix(head[0], "=") {
			// NAME=#1 is a value, and NAME= #1 a comment.
			value, _, _ = strings.Cut(written, " #")
		}
		return head[1], strings.TrimSpace(value), true
	}
	if quoted := quotedValue.FindStringSubmatch(written); quoted != nil {
		rest := strings.TrimSpace(written[len(quoted[0]):])
		return head[1], escapes.Replace(quoted[1]) + quoted[2] + quoted[3], rest == "" || rest[0] == '#'
	}
	written = strings.TrimLeft(written, blanks)
	if uncommented := commented.FindStringSubmatch(written); uncommented != nil {
		written = uncommented[1]
	}
	unclosed := strings.HasPrefix(written, `"`) || strings.HasPrefix(written, "'")
	return head[1], strings.TrimRight(written, blanks), !unclosed
}
