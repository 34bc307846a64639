package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"tapfarm/internal/explore/openapi"
	"tapfarm/internal/explore/persona"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
)

const formType = "application/x-www-form-urlencoded"

// maxVaried bounds how many of an operation's values are given odd ones.
const maxVaried = 25

// call is one way to ask for an operation.
type call struct {
	op *openapi.Operation
	// values are by where they go and their name: "path id", "query limit", "header X-Shop", "body name".
	values map[string]any
	// whole is a body that is no object, and raw one that is sent as it is.
	whole any
	raw   string
	// odd says how it departs from the document, if it does.
	odd string
	// legal means that the odd value is text that a server ought to accept.
	legal bool
	// times is how often it is sent, if more than once.
	times int
}

var formats = map[string]string{"date-time": "2030-05-17T10:30:00Z", "uuid": "3f2b8c1e-5a47-4d09-9c63-7e1f0a2b4c6d", "time": "10:30:00Z", "uri": "https://example.com"}

// validCall has what the operation requires, or with full all that it takes.
func (a *Explorer) validCall(op *openapi.Operation, full bool) call {
	sampler := openapi.Sampler{Full: full, Text: func(name, format, example string) string {
		return cmp.Or(persona.GivenFor(name, a.Fill), wording.Inert(example), formats[format], persona.ValueFor(name, format, persona.Normal))
	}}
	c := call{op: op, values: map[string]any{}}
	for _, p := range op.Parameters {
		if p.In == "path" || p.In == "query" && full || p.Required && (p.In == "query" || p.In == "header") {
			c.values[p.In+" "+p.Name] = sampler.Sample(p.Name, p.Schema)
		}
	}
	if op.BodyType != "" {
		c.whole = sampler.Sample("", op.Body)
		if fields, isObject := c.whole.(map[string]any); isObject {
			for name, value := range fields {
				c.values["body "+name] = value
			}
			c.whole = nil
		}
	}
	return c
}

// with is a copy that has another value, or none for nil.
func (c call) with(key string, value any, how string) call {
	c.values = maps.Clone(c.values)
	if c.values[key] = value; value == nil {
		delete(c.values, key)
	}
	_, name, _ := strings.Cut(key, " ")
	c.odd = fmt.Sprintf(how, name)
	return c
}

// callsFor is what a persona asks of an operation. Each odd call differs from a valid one in one value, which is then the cause.
func (a *Explorer) callsFor(p persona.Persona, op *openapi.Operation) (calls []call) {
	least, full := a.validCall(op, false), a.validCall(op, true)
	keys := slices.Sorted(maps.Keys(full.values))
	keys = keys[:min(len(keys), maxVaried)]
	for _, how := range p.Tactics {
		switch how {
		case persona.Normal:
			calls = append(calls, least)
		case persona.Keyboard:
			calls = append(calls, full)
		case persona.RepeatedTaps:
			again := least
			again.times = 3
			calls = append(calls, again)
		case persona.Offline:
			if cut := least; openapi.IsJSON(op.BodyType) {
				cut.raw, cut.odd = `{"`, "a body that breaks off"
				calls = append(calls, cut)
			}
		default:
			for _, key := range keys {
				calls = append(calls, least.spoiled(key, full.values[key], how)...)
			}
		}
	}
	for _, key := range keys {
		for _, id := range persona.OtherIDs {
			if p.Tampers && strings.HasPrefix(key, "path ") {
				calls = append(calls, least.with(key, id, id+" as %s"))
			}
		}
	}
	return calls
}

func (c call) spoiled(key string, valid any, how persona.Tactic) []call {
	in, _, _ := strings.Cut(key, " ")
	_, isText := valid.(string)
	switch {
	case in == "path" || in == "header":
	case how == persona.Empty && c.values[key] != nil:
		return []call{c.with(key, nil, "no %s"), c.with(key, "", "an empty %s")}
	case how == persona.Markup && isText && in == "body":
		return []call{c.with(key, persona.MarkupValue(""), "markup in %s"), c.with(key, 7, "a number as %s")}
	case how == persona.Markup && !isText:
		return []call{c.with(key, "abc", "text as %s")}
	case isText && persona.FreeText[how] != "":
		c.legal = how == persona.OtherScripts || how == persona.Quotes
		return []call{c.with(key, persona.FreeText[how], "%s "+strings.ReplaceAll(string(how), "values", "text"))}
	case how == persona.Quotes:
		return []call{c.with(key, -1, "-1 as %s"), c.with(key, 0, "0 as %s")}
	case how == persona.Oversized:
		return []call{c.with(key, 1e20, "a huge %s")}
	}
	return nil
}

var pathParameter = regexp.MustCompile(`\{[^{}]*\}`)

// request is the call as a test's step. ids are templates for the path's values, by name.
func (c call) request(basePath string, ids, headers map[string]string) *project.Request {
	r := &project.Request{Method: c.op.Method, Headers: map[string]string{}, Body: c.raw}
	r.URL = basePath + pathParameter.ReplaceAllStringFunc(wording.Inert(c.op.Path), func(slot string) string {
		name := strings.Trim(slot, "{}")
		if strings.HasSuffix(c.odd, " as "+name) || ids[name] == "" {
			return escaped(cmp.Or(c.values["path "+name], any(1)), url.PathEscape)
		}
		return ids[name]
	})
	var query, form []string
	body := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(c.values)) {
		in, name, _ := strings.Cut(key, " ")
		pair := url.QueryEscape(name) + "=" + escaped(c.values[key], url.QueryEscape)
		switch in {
		case "query":
			query = append(query, pair)
		case "header":
			r.Headers[name] = escaped(c.values[key], url.PathEscape)
		case "body":
			body[name], form = c.values[key], append(form, pair)
		}
	}
	r.URL += wording.Prefixed("?", strings.Join(query, "&"))
	switch {
	case c.op.BodyType == formType:
		r.Body, r.Headers["Content-Type"] = strings.Join(form, "&"), formType
	case c.raw != "":
		r.Headers["Content-Type"] = c.op.BodyType
	case c.whole != nil:
		r.JSON = inert(c.whole)
	case c.op.BodyType != "":
		r.JSON = inert(body)
	}
	maps.Copy(r.Headers, headers)
	return r
}

// escaped is a value for an address. Of a list it takes the first.
func escaped(value any, escape func(string) string) string {
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	return strings.ReplaceAll(escape(fmt.Sprint(value)), escape(wording.Unique), wording.Unique)
}

// inert breaks up templates other than unique, so that a document's examples cannot make a test read a secret.
func inert(value any) (safe any) {
	data, _ := json.Marshal(value) // it came from JSON or YAML
	text := strings.ReplaceAll(strings.ReplaceAll(string(data), "{{", "{ { "), "{ { "+wording.Unique[2:], wording.Unique)
	_ = json.Unmarshal([]byte(text), &safe)
	return safe
}
