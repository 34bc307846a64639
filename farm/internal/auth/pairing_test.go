package auth

import (
	"errors"
	"testing"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/store"
)

func TestPairingCodes(t *testing.T) {
	ctx, now := t.Context(), time.Now()
	s, err := store.Open(ctx, store.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	keys := Keys{s}
	code := func() string {
		made, err := keys.NewCode(ctx, now)
		if err != nil || len(made.Code) != 6 {
			t.Fatal(made, err)
		}
		return made.Code
	}
	redeem := func(what, code string, want error) {
		t.Helper()
		if _, err := keys.Redeem(ctx, api.PairRequest{Code: code, Name: "lab"}, now); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", what, err, want)
		}
	}
	used, late := code(), code()
	redeem("first use", used, nil)
	redeem("second use", used, ErrBadCode)
	now = now.Add(codeLife + time.Second)
	redeem("expired", late, ErrBadCode)

	good := code()
	for range guessesPerMinute - 1 {
		redeem("wrong", "wrong", ErrBadCode)
	}
	redeem("the right code after too many wrong ones", good, ErrTooManyGuesses)
	now = now.Add(61 * time.Second)
	redeem("a minute later", good, nil)
}
