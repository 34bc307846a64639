package httpstep

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"tapfarm/internal/project"
)

// Mismatch is a reply that is not what the step expects.
type Mismatch struct{ text string }

func (m *Mismatch) Error() string { return m.text }

func mismatch(format string, args ...any) error { return &Mismatch{fmt.Sprintf(format, args...)} }

// Check sends a request, holds the reply to its expectations, and returns the captured variables.
func (c Client) Check(ctx context.Context, request project.Request) (map[string]string, error) {
	reply, err := c.Send(ctx, request)
	if err != nil {
		return nil, err
	}
	// The body is not quoted: it may hold tokens that no secret names.
	if want := request.Expect.Status; want == 0 && reply.Status/100 != 2 {
		return nil, mismatch("The status is %d %s, not 2xx", reply.Status, http.StatusText(reply.Status))
	} else if want != 0 && reply.Status != want {
		return nil, mismatch("The status is %d %s, not %d", reply.Status, http.StatusText(reply.Status), want)
	}
	if len(request.Expect.Fields)+len(request.Capture) == 0 {
		return nil, nil
	}
	var document any
	decoder := json.NewDecoder(bytes.NewReader(reply.Body))
	decoder.UseNumber()
	if err := decoder.Decode(&document); err != nil {
		return nil, mismatch("The reply is not JSON: %v", err)
	}
	for _, path := range slices.Sorted(maps.Keys(request.Expect.Fields)) {
		got, err := field(document, path)
		if err != nil {
			return nil, err
		}
		if want := request.Expect.Fields[path]; !equal(want, got) {
			return nil, mismatch("%s is %s, not %s", path, asJSON(got), asJSON(want))
		}
	}
	captured := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(request.Capture)) {
		value, err := field(document, request.Capture[name])
		if err != nil {
			return nil, err
		}
		captured[name] = asText(value)
	}
	return captured, nil
}

// field follows a path such as items.0.name, items[0].name or items.length.
func field(value any, path string) (any, error) {
	for _, key := range strings.FieldsFunc(strings.TrimPrefix(path, "$"), func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		found := false
		switch container := value.(type) {
		case map[string]any:
			value, found = container[key]
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(container) {
				value, found = container[i], true
			} else if key == "length" {
				value, found = json.Number(strconv.Itoa(len(container))), true
			}
		}
		if !found {
			return nil, mismatch("The reply has no %s", path)
		}
	}
	return value, nil
}

// equal compares numbers by value. A wanted text also equals a number with
// those digits, because a template can only give text.
func equal(want, got any) bool {
	if number, ok := got.(json.Number); ok {
		a, aOK := new(big.Float).SetPrec(256).SetString(asText(want))
		b, bOK := new(big.Float).SetPrec(256).SetString(number.String())
		return aOK && bOK && a.Cmp(b) == 0
	}
	return asJSON(want) == asJSON(got)
}

func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return asJSON(value)
}

func asJSON(value any) string {
	data, _ := json.Marshal(value) // it came from JSON or YAML
	return string(data)
}
