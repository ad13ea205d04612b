package store

import (
	"database/sql"
	"sync"
)

// writeQueue gathers the writes that arrive while a commit is under way.
type writeQueue struct {
	committing sync.Mutex

	mu      sync.Mutex
	waiting []*pendingWrite
}

type pendingWrite struct {
	change func(querier) error
	err    error
}

// write makes the change, all or none of it, and returns once it is durable.
func (s *Store) write(change func(querier) error) error {
	w, q := &pendingWrite{change: change}, &s.writes
	q.mu.Lock()
	q.waiting = append(q.waiting, w)
	q.mu.Unlock()

	// Whoever gets the lock commits for all who wait, so w may be done by then.
	q.committing.Lock()
	defer q.committing.Unlock()
	q.mu.Lock()
	batch := q.waiting
	q.waiting = nil
	q.mu.Unlock()
	if len(batch) > 0 {
		if err := s.commit(batch); err != nil {
			for _, failed := range batch {
				failed.err = err
			}
		}
	}
	return w.err
}

func (s *Store) commit(batch []*pendingWrite) error {
	tx, err := s.writer.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	t := querier(func(name string) *sql.Stmt { return tx.Stmt(s.writer.statement(name)) })
	for _, w := range batch {
		if err := t.exec("savepoint"); err != nil {
			return err
		}
		if w.err = w.change(t); w.err != nil && t.exec("undo") != nil {
			return w.err // it ended the whole transaction, as a full disk does
		}
		if err := t.exec("release"); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// exec is a write of one statement.
func (s *Store) exec(name string, args ...any) error {
	return s.write(func(t querier) error { return t.exec(name, args...) })
}
