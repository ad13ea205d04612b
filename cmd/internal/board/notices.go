package board

import "fmt"

// notice tells the sender of a form what it did. It waits in memory for the session's
// next page, so that the form can redirect and a reload repeats nothing.
type notice struct {
	Text string
	// Secret is a token that was just made. It is shown this once.
	Secret string
}

// done leaves a notice, and redirects to the page that is to show it.
func (b *Board) done(r *request, page, secret, format string, args ...any) error {
	b.notices.Store(r.session, notice{fmt.Sprintf(format, args...), secret})
	return r.redirect(page)
}

func (b *Board) takeNotice(r *request) notice {
	waiting, _ := b.notices.LoadAndDelete(r.session)
	n, _ := waiting.(notice)
	return n
}
