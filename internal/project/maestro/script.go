package maestro

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// expression is a piece of the JavaScript that flows have inside ${…}. Only as much is read as steps can say.
type expression struct {
	// op is an operator, or one of the kinds below.
	op   string
	text string
	args []*expression
}

const (
	stringKind = "string"
	numberKind = "number"
	nameKind   = "name" // with its dots and indexes: output.users[0].name
	callKind   = "call" // of the name in text
	// The args of an object or an array are its members, each with its key or index as its text and its value as its one arg.
	objectKind = "object"
	memberKind = "member"
)

const (
	mostScriptTokens = 10_000
	deepestScript    = 50
)

var (
	errScript   = errors.New("tapfarm runs no JavaScript")
	scriptToken = regexp.MustCompile(`^(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`\\\\]*`" +
		`|-?\d+(?:\.\d+)?|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*|\[\d+\]|\['\w+'\]|\["\w+"\])*|[=!]==?|[<>+-]=|&&|\|\||\+\+|--|[-+<>!=(),;:{}\[\]])`)
	scriptComment = regexp.MustCompile(`^(?:\s|//.*|(?s:/\*.*?\*/))+`)
	// operators are listed from the loosest to the tightest.
	operators = [][]string{{"=", "+=", "-="}, {"||"}, {"&&"}, {"==", "===", "!=", "!=="}, {"<", ">", "<=", ">="}, {"+", "-"}}
	unescaper = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t")
	oddEscape = regexp.MustCompile(`^(?:[^\\]|\\[\\'"nt])*\\[^\\'"nt]`)
)

type scriptReader struct {
	tokens []string
	failed bool
	depth  int
}

// parseScript reads statements that end with a semicolon or a line.
func parseScript(source string) ([]*expression, error) {
	r := &scriptReader{}
	for {
		if source = source[len(scriptComment.FindString(source)):]; source == "" {
			break
		}
		token := scriptToken.FindString(source)
		if token == "" || len(r.tokens) == mostScriptTokens {
			return nil, errScript
		}
		r.tokens, source = append(r.tokens, token), source[len(token):]
	}
	var statements []*expression
	for len(r.tokens) > 0 && !r.failed {
		statements = append(statements, r.binary(0))
		r.failed = r.failed || !r.take(";") && len(r.tokens) > 0 && !strings.HasPrefix(r.tokens[0], "output.")
	}
	if r.failed || statements == nil {
		return nil, errScript
	}
	return statements, nil
}

func parseExpression(source string) (*expression, error) {
	statements, err := parseScript(source)
	if len(statements) != 1 {
		return nil, errScript
	}
	return statements[0], err
}

func (r *scriptReader) take(token string) bool {
	if len(r.tokens) == 0 || r.tokens[0] != token {
		return false
	}
	r.tokens = r.tokens[1:]
	return true
}

func (r *scriptReader) binary(level int) *expression {
	if level == len(operators) {
		return r.operand()
	}
	left := r.binary(level + 1)
	for len(r.tokens) > 0 && slices.Contains(operators[level], r.tokens[0]) {
		op := r.tokens[0]
		r.take(op)
		if len(op) == len("===") {
			op = op[:2]
		}
		left = &expression{op: op, args: []*expression{left, r.binary(level + 1)}}
	}
	return left
}

func (r *scriptReader) operand() *expression {
	r.depth++
	defer func() { r.depth-- }()
	if len(r.tokens) == 0 || r.depth > deepestScript {
		r.failed = true
		return &expression{}
	}
	token := r.tokens[0]
	r.take(token)
	switch first := token[0]; {
	case token == "!" || token == "typeof":
		return &expression{op: token, args: []*expression{r.operand()}}
	case token == "{":
		return r.members("}")
	case token == "[":
		return r.members("]")
	case token == "(":
		inner := r.binary(0)
		r.failed = !r.take(")") || r.failed
		return inner
	case strings.IndexByte("'\"`", first) >= 0:
		r.failed = r.failed || oddEscape.MatchString(token)
		return &expression{op: stringKind, text: unescaper.Replace(token[1 : len(token)-1])}
	case isNumber(token):
		return &expression{op: numberKind, text: token}
	case first != '_' && (first|0x20 < 'a' || first|0x20 > 'z'):
		r.failed = true
	}
	return r.named(&expression{op: nameKind, text: token})
}

func (r *scriptReader) members(closing string) *expression {
	e := &expression{op: objectKind}
	for ; !r.failed && !r.take(closing); r.take(",") {
		key := strconv.Itoa(len(e.args))
		if closing == "}" {
			key = r.operand().text
			r.failed = !r.take(":") || r.failed
		}
		e.args = append(e.args, &expression{op: memberKind, text: key, args: []*expression{r.binary(0)}})
	}
	return e
}

func (r *scriptReader) named(e *expression) *expression {
	one := &expression{op: numberKind, text: "1"}
	switch {
	case r.take("++"):
		return &expression{op: "+=", args: []*expression{e, one}}
	case r.take("--"):
		return &expression{op: "-=", args: []*expression{e, one}}
	case r.take("("):
		for e.op = callKind; !r.failed && !r.take(")"); r.take(",") {
			e.args = append(e.args, r.binary(0))
		}
	}
	return e
}

var numberForm = regexp.MustCompile(`^-?\d+(?:\.\d+)?$`)

func isNumber(text string) bool { return numberForm.MatchString(text) }

func (e *expression) is(names ...string) bool {
	return e.op == nameKind && slices.Contains(names, e.text)
}

// isOutput is true of what scripts keep, which may be of any type. Everything else that a flow reads is a string.
func (e *expression) isOutput() bool { return e.op == nameKind && strings.HasPrefix(e.text, "output.") }

// copiedText is the variable that stands for maestro.copiedText.
const copiedText = "copiedText"

var notInName = regexp.MustCompile(`\W+`)

// variable is the name under which a test has the expression's value, or "" if it is no variable.
func (e *expression) variable() string {
	switch {
	case e.is("maestro.copiedText"):
		return copiedText
	case e.op != nameKind || e.is("true", "false", "null", "undefined", "output") || strings.HasSuffix(e.text, ".length"):
		return ""
	case e.isOutput() || !notInName.MatchString(e.text):
		return strings.TrimSuffix(notInName.ReplaceAllString(e.text, "_"), "_")
	}
	return ""
}
