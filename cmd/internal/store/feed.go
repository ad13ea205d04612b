package store

// FeedEvent is a row of the table feed, whose migration describes it.
type FeedEvent struct {
	Token, Type, Object, Audience string
	Data, ForJury                 []byte
}

func (e *FeedEvent) columns() []any {
	return []any{&e.Token, &e.Type, &e.Object, &e.Audience, &e.Data, &e.ForJury}
}

// Feed returns a contest's CLICS events, oldest first.
func (s *Store) Feed(contest string) ([]FeedEvent, error) {
	return all[FeedEvent](s.read, "feed", contest)
}

// AddToFeed appends all of the events or none.
func (s *Store) AddToFeed(contest string, events []FeedEvent) error {
	return s.write(func(t querier) error {
		add := t("add-to-feed")
		for _, e := range events {
			if _, err := add.Exec(contest, e.Token, e.Type, e.Object, e.Audience, e.Data, e.ForJury); err != nil {
				return err
			}
		}
		return nil
	})
}
