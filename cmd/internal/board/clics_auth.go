package board

import (
	"crypto/sha256"
	"errors"
	"net/http"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/gavel/gavel/cmd/internal/store"
)

// logins turns basic authentication into sessions. A tool sends its password with every
// request, which would cost a slow hash and count as a guess each time. A session also
// ends when the password changes.
type logins struct {
	sessions sync.Map // a hash of the name and the password to a session's secret
	checking singleflight.Group
}

// admit takes basic authentication, with a password or a token, and guards a private board.
func (api *clicsAPI) admit(r *request) (err error) {
	if name, password, given := r.BasicAuth(); given {
		if r.viewer.User, err = api.logIn(r, name, password); err != nil {
			return ifNotFound(err, refuse(http.StatusUnauthorized, "the name or the password is wrong"))
		}
	}
	return r.viewer.mayUse(public)
}

func (api *clicsAPI) logIn(r *request, name, password string) (store.User, error) {
	holder := func(kind store.Kind, secret string) (store.User, error) {
		user, err := api.store.UserByToken(kind, secret)
		if err == nil && store.NameKey(user.Name) != store.NameKey(name) {
			return store.User{}, store.ErrNotFound
		}
		return user, err
	}
	if user, err := holder(store.API, password); !errors.Is(err, store.ErrNotFound) {
		return user, err
	}
	sum := sha256.Sum256([]byte(store.NameKey(name) + "\x00" + password))
	key := string(sum[:])
	if session, known := api.logins.sessions.Load(key); known {
		if user, err := holder(store.Session, session.(string)); !errors.Is(err, store.ErrNotFound) {
			return user, err
		}
		api.logins.sessions.Delete(key)
	}
	user, err, _ := api.logins.checking.Do(key, func() (any, error) {
		user, err := api.authenticate(r, name, password)
		if err != nil {
			return user, err
		}
		session, err := api.store.NewSession(user.ID)
		if err == nil {
			api.logins.sessions.Store(key, session)
		}
		return user, err
	})
	return user.(store.User), err
}
