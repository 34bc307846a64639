package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"tapfarm/internal/explore/findings"
	"tapfarm/internal/explore/openapi"
	"tapfarm/internal/explore/oracle"
	"tapfarm/internal/explore/wording"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/internal/run/httpstep"
	"tapfarm/internal/secrets"
)

const replyTimeout = 15 * time.Second

// exchange is one call with the requests that lead up to it, which make a test that stands alone.
type exchange struct {
	*Explorer
	steps []project.Step
	// variables holds what templates stand for in this exchange.
	variables map[string]string
	ids       map[string]string
	status    int
	faults    []*oracle.Fault
}

// attempt makes a call. It fails only when nothing more can be asked.
func (a *Explorer) attempt(ctx context.Context, c call) (*exchange, error) {
	e := &exchange{Explorer: a, variables: map[string]string{"UNIQUE": wording.NewToken()}, ids: map[string]string{}}
	for _, slot := range pathParameter.FindAllStringIndex(c.op.Path, -1) {
		if name := c.op.Path[slot[0]+1 : slot[1]-1]; !strings.HasSuffix(c.odd, " as "+name) {
			e.findID(ctx, strings.TrimSuffix(c.op.Path[:slot[0]], "/"), name)
		}
	}
	for range max(c.times, 1) {
		request := c.request(a.basePath, e.ids, a.Headers)
		reply, err := e.send(ctx, request)
		dial, isNetwork := errors.AsType[*net.OpError](err)
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case isNetwork && dial.Op == "dial" || err != nil && !a.answered:
			return nil, fmt.Errorf("%w: %w", errNoServer, err)
		}
		e.steps = append(e.steps, project.Step{Text: request.Method + " " + request.URL, Request: request})
		if e.judge(c, request, reply, err); len(e.faults) > 0 {
			break
		}
	}
	return e, nil
}

func (e *exchange) send(ctx context.Context, request *project.Request) (*httpstep.Reply, error) {
	filled, err := mapStrings(request, func(text string) (string, error) {
		for name, value := range e.variables {
			text = strings.ReplaceAll(text, "{{env:"+name+"}}", value)
		}
		return e.Expand(text)
	})
	if err != nil {
		return nil, err
	}
	var refusal error
	allow := func(address string) error { refusal = e.Allow(address); return refusal }
	reply, err := httpstep.Client{Base: e.Home, Timeout: replyTimeout, Allow: allow}.Send(ctx, *filled)
	if refusal != nil {
		reply, err = &httpstep.Reply{Status: http.StatusFound}, nil // it points out of bounds, and is not followed
	}
	e.answered = e.answered || err == nil
	return reply, err
}

// mapStrings is a copy of a request in which change has been applied to each text.
func mapStrings(request *project.Request, change func(string) (string, error)) (_ *project.Request, err error) {
	copied := secrets.Rewritten(request, func(text string) string {
		changed, failed := change(text)
		err = cmp.Or(err, failed)
		return changed
	})
	return copied, err
}

// WithToken is steps with a fixed value for unique, since no script runs on an API to make one.
func WithToken(steps []project.Step, token string) []project.Step {
	steps = slices.Clone(steps)
	fix := func(text string) (string, error) { return strings.ReplaceAll(text, wording.Unique, token), nil }
	for i := range steps {
		steps[i].Request, _ = mapStrings(steps[i].Request, fix)
	}
	return steps
}

// findID makes a thing in a collection, or else lists the collection, to get a value for the path that follows it.
func (e *exchange) findID(ctx context.Context, collection, name string) {
	for _, op := range e.Document.Operations {
		if strings.TrimSuffix(op.Path, "/") != collection || op.Method != http.MethodPost && op.Method != http.MethodGet || !e.mayCall(op) {
			continue
		}
		request := e.validCall(op, false).request(e.basePath, e.ids, e.Headers)
		reply, err := e.send(ctx, request)
		var document any
		if err != nil || reply.Status/100 != 2 {
			continue
		}
		decoder := json.NewDecoder(strings.NewReader(string(reply.Body)))
		decoder.UseNumber()
		_ = decoder.Decode(&document) // what is not JSON has no id
		if path, value := idIn(document, name, 3); path != "" && wording.Inert(value) == value && !strings.ContainsAny(value, "/?#") {
			variable := fmt.Sprintf("ID%d", len(e.ids)+1)
			request.Capture, e.variables[variable], e.ids[name] = map[string]string{variable: path}, value, "{{env:"+variable+"}}"
			e.steps = append(e.steps, project.Step{Text: request.Method + " " + request.URL, Request: request})
			return
		}
	}
}

// idIn is the path and value of the first field in a reply that has that name, or is an id.
func idIn(value any, name string, depth int) (path, id string) {
	object, _ := value.(map[string]any)
	if list, ok := value.([]any); ok && len(list) > 0 {
		object = map[string]any{"0": list[0]}
	}
	for _, key := range []string{name, "id", "_id", "uuid", "slug"} {
		switch id := object[key].(type) {
		case string, json.Number:
			return key, fmt.Sprint(id)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if depth > 0 {
			if path, id := idIn(object[key], name, depth-1); path != "" {
				return key + "." + path, id
			}
		}
	}
	return "", ""
}

// judge notes what is wrong with the last request's reply, or with there being none.
func (e *exchange) judge(c call, request *project.Request, reply *httpstep.Reply, failed error) {
	asked := c.op.String() + wording.Prefixed(", given ", c.odd) + wording.Prefixed(", sent ", repeats(c, len(e.steps)-len(e.ids)))
	if asked != c.op.String() {
		asked += ","
	}
	add := func(kind findings.Kind, key, what, evidence string) *oracle.Fault {
		s := &oracle.Fault{Kind: kind, Key: c.op.String() + key, Description: asked + " " + what + ".", Element: c.op.String(), Evidence: evidence, Check: e.steps, OddInput: c.odd}
		e.faults = append(e.faults, s)
		return s
	}
	if failed != nil {
		request.Expect.Status = properStatus(c, len(e.steps)-len(e.ids))
		add(findings.Crash, "", "got no answer", failed.Error()).Fails = []result.Category{result.Environment}
		return
	}
	e.status, e.wantsLogin = reply.Status, e.wantsLogin || reply.Status == http.StatusUnauthorized
	e.accepted[c.op] = e.accepted[c.op] || reply.Status/100 == 2
	answer := fmt.Sprintf("answered %d %s", reply.Status, http.StatusText(reply.Status))
	if request.Expect.Status = reply.Status; reply.Status >= http.StatusInternalServerError {
		request.Expect.Status = properStatus(c, len(e.steps)-len(e.ids))
		add(findings.ServerError, "", answer, wording.Brief(string(reply.Body), 500)).Fails = []result.Category{result.Assertion}
	}
	if trace := oracle.StackTraces.Find(reply.Body); trace != nil {
		s := add(findings.StackTrace, "", "answered with a stack trace", string(trace))
		s.Fails = e.faults[0].Fails
	}
	switch breach, err := e.Document.Check(c.op, reply.Status, reply.Body); {
	case reply.Status >= http.StatusInternalServerError || reply.Status/100 == 3:
	case err != nil:
		e.Warn(fmt.Sprintf("The replies of %s were not checked, as its schema cannot be used: %s", c.op, wording.Brief(wording.OneLine(err.Error()), 200)))
	case breach != nil:
		add(findings.SchemaBreach, fmt.Sprint(reply.Status, wording.Generalize(breach.Field)), answer+" with a reply that breaks the schema"+wording.Prefixed(" at ", breach.Field)+": "+wording.Brief(breach.Problem, 200), "")
	case !c.op.Documents(reply.Status) && (reply.Status/100 == 2 || c.odd == "" && c.times == 0 && reply.Status != http.StatusUnauthorized):
		add(findings.Undocumented, fmt.Sprint(reply.Status), answer+", which the document does not list", "")
	}
}

func repeats(c call, sent int) string {
	if c.times == 0 || sent < 2 {
		return ""
	}
	return wording.Counted(sent, "time")
}

// properStatus is what a call should have been answered with: a refusal that the document lists, or 0 for any 2xx.
func properStatus(c call, sent int) int {
	refusals := []int{http.StatusBadRequest, http.StatusUnprocessableEntity}
	switch {
	case sent > 1 && c.op.Documents(http.StatusConflict):
		return http.StatusConflict
	case slices.ContainsFunc(c.op.Parameters, func(p openapi.Parameter) bool { return p.In == "path" && strings.HasSuffix(c.odd, " as "+p.Name) }):
		refusals = []int{http.StatusNotFound, http.StatusBadRequest, http.StatusUnprocessableEntity}
	case c.odd == "" || c.legal:
		return 0
	}
	return refusals[max(0, slices.IndexFunc(refusals, c.op.Documents))]
}
