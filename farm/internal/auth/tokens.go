// Package auth issues and checks a farm's tokens and pairing codes. The
// store holds only hashes of tokens.
package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"regexp"
	"time"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/store"
)

// ErrUnknownToken is a token that was never issued, or has been revoked.
var ErrUnknownToken = errors.New("the token is missing, wrong or revoked")

// A secret carries its token's id, so checking it takes one read. It is random
// enough that a fast hash protects it.
var secretShape = regexp.MustCompile(`^tf_([0-9a-f]{20})_[A-Z2-7]+$`)

type tokenRecord struct {
	api.Token
	Hash string `json:"hash"`
}

// Keys is the farm's credentials.
type Keys struct{ Store *store.Store }

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// Issue makes a token.
func (k Keys) Issue(ctx context.Context, name string, scope api.Scope) (api.Token, error) {
	return k.Reissue(ctx, rand.Text(), name, scope)
}

// Reissue makes a token whose id follows from the seed, and so replaces the last one made from it.
func (k Keys) Reissue(ctx context.Context, seed, name string, scope api.Scope) (api.Token, error) {
	token := api.Token{ID: hash(seed)[:20], Name: name, Scope: scope, CreatedAt: time.Now().UTC()}
	secret := "tf_" + token.ID + "_" + rand.Text()
	_, _, err := store.Change(ctx, k.Store, "token."+token.ID, func(record *tokenRecord, _ uint64) error {
		*record = tokenRecord{token, hash(secret)}
		return nil
	})
	token.Secret = secret
	return token, err
}

// Check returns the token that a secret belongs to.
func (k Keys) Check(ctx context.Context, secret string) (api.Token, error) {
	match := secretShape.FindStringSubmatch(secret)
	if match == nil {
		return api.Token{}, ErrUnknownToken
	}
	var record tokenRecord
	if _, err := k.Store.Get(ctx, "token."+match[1], &record); err != nil {
		return api.Token{}, err
	}
	if subtle.ConstantTimeCompare([]byte(record.Hash), []byte(hash(secret))) != 1 {
		return api.Token{}, ErrUnknownToken
	}
	return record.Token, nil
}

// Exists reports whether the token with this id has not been revoked.
func (k Keys) Exists(ctx context.Context, id string) (bool, error) {
	revision, err := k.Store.Get(ctx, "token."+id, new(api.Token))
	return revision != 0, err
}

// List returns all tokens, oldest first.
func (k Keys) List(ctx context.Context) ([]api.Token, error) {
	tokens := []api.Token{}
	for entry, err := range k.Store.Records().Scan(ctx, "token.*") {
		var token api.Token
		if err == nil {
			err = entry.Decode(&token)
		}
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, token)
	}
	return tokens, nil
}

// Revoke ends a token, or returns store.ErrNotFound.
func (k Keys) Revoke(ctx context.Context, id string) error {
	if !secretShape.MatchString("tf_" + id + "_A") {
		return store.ErrNotFound
	}
	if revision, err := k.Store.Get(ctx, "token."+id, new(api.Token)); err != nil {
		return err
	} else if revision == 0 {
		return store.ErrNotFound
	}
	return k.Store.Records().Purge(ctx, "token."+id)
}
