package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/store"
	"tapfarm/internal/base/fault"
)

// With these, a guesser has one chance in 10,000 at a code during its life,
// however many addresses or servers they use.
const (
	codeLife         = 10 * time.Minute
	guessesPerMinute = 10
	maxOpenCodes     = 50
)

// Why a code is not redeemed.
var (
	ErrBadCode        = errors.New("the pairing code is wrong, used or expired")
	ErrTooManyGuesses = errors.New("too many wrong pairing codes; try again in a minute")
)

// pairing is one record, so that a guess and its count are one write.
type pairing struct {
	Codes  map[string]time.Time `json:"codes"` // when each expires
	Since  time.Time            `json:"since"`
	Misses int                  `json:"misses"`
}

func (p *pairing) expire(now time.Time) {
	if p.Codes == nil {
		p.Codes = map[string]time.Time{}
	}
	maps.DeleteFunc(p.Codes, func(_ string, expires time.Time) bool { return now.After(expires) })
	if now.Sub(p.Since) > time.Minute {
		p.Since, p.Misses = now, 0
	}
}

// NewCode makes a code that one agent can redeem.
func (k Keys) NewCode(ctx context.Context, now time.Time) (api.PairingCode, error) {
	code := api.PairingCode{ExpiresAt: now.Add(codeLife).UTC()}
	_, _, err := store.Change(ctx, k.Store, "pairing", func(p *pairing, _ uint64) error {
		if p.expire(now); len(p.Codes) >= maxOpenCodes {
			return fault.Refused("%d pairing codes are waiting to be used", maxOpenCodes).Remedy("Use them, or let them expire.")
		}
		for taken := true; taken; _, taken = p.Codes[code.Code] {
			number, err := rand.Int(rand.Reader, big.NewInt(1_000_000))
			if err != nil {
				return err
			}
			code.Code = fmt.Sprintf("%06d", number)
		}
		p.Codes[code.Code] = code.ExpiresAt
		return nil
	})
	return code, err
}

// Redeem spends a code on an agent's token.
func (k Keys) Redeem(ctx context.Context, request api.PairRequest, now time.Time) (api.Token, error) {
	valid := false
	_, _, err := store.Change(ctx, k.Store, "pairing", func(p *pairing, _ uint64) error {
		if p.expire(now); p.Misses >= guessesPerMinute {
			return ErrTooManyGuesses
		}
		if _, valid = p.Codes[request.Code]; !valid {
			p.Misses++
		}
		delete(p.Codes, request.Code)
		return nil
	})
	if err != nil {
		return api.Token{}, err
	} else if !valid {
		return api.Token{}, ErrBadCode
	}
	return k.Issue(ctx, request.Name, api.ScopeAgent)
}
