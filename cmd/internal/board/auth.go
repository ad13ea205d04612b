package board

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/gavel/gavel/cmd/internal/store"
)

// authorize finds out whose request it is, and refuses one that may not use the route.
func (b *Board) authorize(r *request, route route) error {
	if err := b.identify(r); err != nil {
		return err
	}
	isForm := route.maxBody > 0 && !r.isAPI()
	if isForm {
		// Read first, so that a refusal can give back the code in it.
		if err := readForm(r); err != nil {
			return err
		}
	}
	switch err := r.viewer.mayUse(route.audience); {
	case err != nil && r.viewer.ID == 0 && r.isAPI():
		return refuse(http.StatusUnauthorized, "this route needs the header Authorization: Bearer TOKEN")
	case err != nil:
		return err
	case isForm && route.audience >= users && !hmac.Equal([]byte(r.PostFormValue("csrf")), []byte(r.csrfToken())):
		return refuse(http.StatusForbidden, "the form is from an earlier session: reload its page and try again")
	}
	return nil
}

func (b *Board) identify(r *request) (err error) {
	// Another scheme may be meant for a proxy in front.
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); r.isAPI() && strings.EqualFold(scheme, "Bearer") {
		r.viewer.User, err = b.store.UserByToken(store.API, strings.TrimSpace(token))
		return ifNotFound(err, refuse(http.StatusUnauthorized, "the token is wrong, or has been revoked"))
	}
	cookie, err := r.Cookie(b.cookieName())
	// A cookie never writes through the API, so no other site can make a browser do so.
	if err != nil || r.isAPI() && r.Method != http.MethodGet {
		return nil
	}
	if r.viewer.User, err = b.store.UserByToken(store.Session, cookie.Value); err == nil {
		r.session = cookie.Value
	}
	return ifNotFound(err, nil)
}

// readForm parses a posted form, and refuses one that a page of the board did not send.
// Browsers say where a request comes from, which guards signing in too; a user's
// forms also carry a token, for browsers that do not.
func readForm(r *request) error {
	if new(http.CrossOriginProtection).Check(r.Request) != nil {
		return refuse(http.StatusForbidden, "the form came from another site")
	}
	err := r.ParseForm()
	if err == nil && strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		err = r.ParseMultipartForm(rosterBody) // no body is larger, so none of it goes to disk
	}
	if asRefusal(err) != nil {
		return err
	} else if err != nil {
		return refuse(http.StatusBadRequest, "the form cannot be read")
	}
	return nil
}

func (r *request) csrfToken() string {
	mac := hmac.New(sha256.New, []byte(r.session))
	mac.Write([]byte("csrf"))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (b *Board) cookieName() string {
	if b.options.BehindProxy {
		return "__Host-gavel" // no other host of the domain can set a cookie so named
	}
	return "gavel"
}

// setSession sets the session cookie, or with an empty secret deletes it.
func (b *Board) setSession(r *request, secret string) {
	cookie := &http.Cookie{
		Name: b.cookieName(), Value: secret, Path: "/", MaxAge: int(store.SessionLife.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: b.options.BehindProxy || r.Header.Get("X-Forwarded-Proto") == "https",
	}
	if secret == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(r.w, cookie)
}

// client returns the address that limits are counted by: for IPv6, the network.
func (b *Board) client(r *request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	if forwarded := r.Header.Values("X-Forwarded-For"); b.options.BehindProxy && len(forwarded) > 0 {
		// The proxy adds the last. The client can write any before it.
		last := forwarded[len(forwarded)-1]
		host = strings.TrimSpace(last[strings.LastIndexByte(last, ',')+1:])
	}
	if address, err := netip.ParseAddr(host); err == nil && address.Unmap().Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return host
}
