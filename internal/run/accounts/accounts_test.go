package accounts_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"tapfarm/internal/project"
	"tapfarm/internal/run/accounts"
)

func TestEachAccountHasOneHolder(t *testing.T) {
	locks := accounts.Folder(t.TempDir())
	pool := []project.Account{{"USER": "ada"}, {"USER": "bo"}}
	lease := func(want string) func() {
		t.Helper()
		account, release, err := accounts.Lease(t.Context(), locks, "shoppers", pool)
		if err != nil || account["USER"] != want {
			t.Fatalf("got %v, %v; want %s", account, err, want)
		}
		return release
	}
	defer lease("ada")()
	releaseBo := lease("bo")

	ctx, cancel := context.WithTimeout(t.Context(), 150*time.Millisecond)
	defer cancel()
	if account, _, err := accounts.Lease(ctx, locks, "another pool", pool[1:]); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, %v while it was held", account, err)
	}
	time.AfterFunc(50*time.Millisecond, releaseBo)
	lease("bo")()
}
