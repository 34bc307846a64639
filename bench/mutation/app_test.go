package mutation

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"tapfarm/examples/shop"
)

// app is something to test, and the ways to change it.
type app struct {
	name                string
	altered             func(...shop.Edit) (http.Handler, error)
	drifts, regressions []mutation
}

// page is an app that is one file of testdata.
func page(name string) func(...shop.Edit) (http.Handler, error) {
	return func(edits ...shop.Edit) (http.Handler, error) {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		text := string(data)
		for _, edit := range edits {
			if err == nil && !strings.Contains(text, edit.Old) {
				err = fmt.Errorf("%s does not hold %q", name, edit.Old)
			}
			text = strings.ReplaceAll(text, edit.Old, edit.New)
		}
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }), err
	}
}

// mutation changes what one step touches. The labels are model-written.
type mutation struct {
	name  string
	flow  []string // ends with the step, or for a drift with a check that it worked
	edits []shop.Edit
	// short puts it in the form that CI runs.
	short bool
}

func change(name string, flow []string, oldAndNew ...string) mutation {
	m := mutation{name: name, flow: flow}
	for i := 0; i < len(oldAndNew); i += 2 {
		m.edits = append(m.edits, shop.Edit{Old: oldAndNew[i], New: oldAndNew[i+1]})
	}
	return m
}

func short(m mutation) mutation {
	m.short = true
	return m
}

func then(flow []string, steps ...string) []string {
	return append(flow[:len(flow):len(flow)], steps...)
}

func steps(flow ...string) []string { return flow }

func sees(flow []string, text string) []string { return then(flow, `Verify "`+text+`" is visible`) }
