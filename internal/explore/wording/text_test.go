package wording

import "testing"

func TestAnAppsTextCannotMakeAStepReadASecret(t *testing.T) {
	if got := Quote(`Hi "you" {{secret:TOKEN}}`); got != `«Hi "you" »` {
		t.Errorf("got %s", got)
	}
}
