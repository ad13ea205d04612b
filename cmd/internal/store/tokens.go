package store

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"math"
	"time"
)

// Kind says what a token is for. One kind never serves as the other.
type Kind string

const (
	Session Kind = "session"
	API     Kind = "api"
)

// SessionLife is how long a session lasts. An API token lasts until it is revoked.
const SessionLife = 30 * 24 * time.Hour

const (
	maxAPITokens  = 20
	operatorLabel = "from the operator"
)

// Token describes an API token. The store has only a hash of its secret.
type Token struct {
	ID      int64
	Label   string
	Created time.Time
}

func (t *Token) columns() []any { return []any{&t.ID, &t.Label, (*millis)(&t.Created)} }

// A secret has 128 random bits, so a fast hash without salt is enough.
func hashToken(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

func addToken(t querier, user int64, kind Kind, label string) (string, error) {
	secret := "gavel_" + rand.Text()
	return secret, t.exec("add-token", hashToken(secret), user, kind, label, now())
}

func (s *Store) NewSession(user int64) (secret string, err error) {
	err = s.write(func(t querier) error {
		if err := t.exec("revoke-older", user, Session, now()-SessionLife.Milliseconds()); err != nil {
			return err
		}
		secret, err = addToken(t, user, Session, "")
		return err
	})
	return secret, err
}

func (s *Store) EndSession(secret string) error { return s.exec("revoke-by-hash", hashToken(secret)) }

func (s *Store) NewToken(user int64, label string) (secret string, err error) {
	if label, err = cleanName("a token's name", label); err != nil {
		return "", err
	}
	if label == operatorLabel {
		return "", Refusal("that name is for the token that comes with an account: choose another")
	}
	err = s.write(func(t querier) error {
		held, err := all[Token](t, "api-tokens", user)
		if err != nil {
			return err
		}
		if len(held) >= maxAPITokens {
			return Refusal(fmt.Sprintf("you have %d tokens, which is the limit: revoke one first", len(held)))
		}
		secret, err = addToken(t, user, API, label)
		return err
	})
	return secret, err
}

// Tokens returns a user's API tokens, oldest first.
func (s *Store) Tokens(user int64) ([]Token, error) { return all[Token](s.read, "api-tokens", user) }

// RevokeToken deletes a token if it is the user's.
func (s *Store) RevokeToken(user, id int64) error { return s.exec("revoke-token", user, id) }

// RevokeTokens deletes all of a user's API tokens.
func (s *Store) RevokeTokens(user int64) error {
	return s.exec("revoke-older", user, API, math.MaxInt64)
}

// UserByToken returns the holder of a live token.
func (s *Store) UserByToken(kind Kind, secret string) (User, error) {
	var oldest int64
	if kind == Session {
		oldest = now() - SessionLife.Milliseconds()
	}
	return one[User](s.read, "user-by-token", hashToken(secret), kind, oldest)
}
