package store

import "encoding/json"

// event is a row of the table events, whose migration describes each kind.
type event struct {
	kind                    string
	user, submission, cause int64
	data                    any
}

func appendEvent(t querier, e event) (id int64, err error) {
	data, err := json.Marshal(e.data)
	if err != nil {
		return 0, err
	}
	err = scan(t, "add-event", []any{now(), e.kind, e.user, e.submission, e.cause, string(data)}, &id)
	return id, err
}

// amend makes a change that alters the standings, together with the event that records it.
func (s *Store) amend(e event, change func(querier) error) error {
	return s.write(func(t querier) error {
		if err := change(t); err != nil {
			return err
		}
		_, err := appendEvent(t, e)
		return err
	})
}

// Revision grows when the standings change by anything but a result: a user is
// renamed, removed or made an admin, submissions move, or a problem's settings change.
// That is how a server learns of what another process did.
func (s *Store) Revision() (revision int64, err error) {
	err = scan(s.read, "revision", nil, &revision)
	return revision, err
}
