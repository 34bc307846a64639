package run

import (
	"maps"

	"tapfarm/internal/project"
	"tapfarm/internal/secrets"
)

// variables are what {{env:NAME}} holds during one attempt.
type variables struct {
	values map[string]string
	// own are those from the project's files: the test's row of data and its account.
	// Only these may stand for a secret, unlike what is captured from an app.
	own    map[string]string
	madeUp *madeUp
}

// newVariables lays the account, and then the outputs of a suite's setup, over the test's.
func newVariables(res *resources, test *project.Test, account project.Account, inherited map[string]string, made *madeUp) variables {
	v := variables{values: res.project.Variables(test, res.request.Variables), own: map[string]string{}, madeUp: made}
	maps.Copy(v.values, account)
	maps.Copy(v.own, test.Vars)
	maps.Copy(v.own, account)
	for _, values := range []map[string]string{v.values, v.own} {
		for name, written := range values {
			if filled, err := made.fill(written); err == nil { // the plan has refused those that a step reads
				values[name] = filled
			}
		}
	}
	maps.Copy(v.values, inherited)
	return v
}

func (v variables) lookup(name string) (string, bool) {
	if templates := project.Templates("{{" + name + "}}"); len(templates) == 1 && templates[0].IsMadeUp() {
		value, err := v.madeUp.value(templates[0])
		return value, err == nil
	}
	value, set := v.values[name]
	return value, set
}

// revealed is the values with the secrets in own filled in, for a request.
func (v variables) revealed(store *secrets.Store) (_ map[string]string, err error) {
	values := maps.Clone(v.values)
	for name, value := range v.own {
		if values[name] == value && err == nil {
			values[name], err = store.Fill(value)
		}
	}
	return values, err
}
