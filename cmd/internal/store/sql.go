package store

import (
	"database/sql"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

//go:embed queries.sql
var queriesFile string

// pool is a set of connections with the statements of queries.sql.
type pool struct {
	db         *sql.DB
	statements map[string]*sql.Stmt
}

func (p *pool) prepare() error {
	p.statements = map[string]*sql.Stmt{}
	for _, section := range strings.Split(queriesFile, "-- name: ")[1:] {
		name, text, _ := strings.Cut(section, "\n")
		text, _, _ = strings.Cut(text, ";\n")
		statement, err := p.db.Prepare(text)
		if err != nil {
			return fmt.Errorf("preparing %s: %w", name, err)
		}
		p.statements[name] = statement
	}
	return nil
}

// A querier runs statements by name: a pool, or a transaction.
type querier func(name string) *sql.Stmt

func (p *pool) statement(name string) *sql.Stmt { return p.statements[name] }

func (q querier) exec(name string, args ...any) error {
	_, err := q(name).Exec(args...)
	return err
}

// A row is a pointer to a T that says where its columns go.
type row[T any] interface {
	*T
	columns() []any
}

func all[T any, R row[T]](q querier, name string, args ...any) ([]T, error) {
	rows, err := q(name).Query(args...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		var value T
		if err := rows.Scan(R(&value).columns()...); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		found = append(found, value)
	}
	return found, rows.Err()
}

func one[T any, R row[T]](q querier, name string, args ...any) (value T, err error) {
	err = scan(q, name, args, R(&value).columns()...)
	return value, err
}

func scan(q querier, name string, args []any, columns ...any) error {
	err := q(name).QueryRow(args...).Scan(columns...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

type millis time.Time

func (m *millis) Scan(value any) error {
	n, ok := value.(int64)
	if !ok {
		return fmt.Errorf("%v is no time", value)
	}
	*m = millis(time.UnixMilli(n).UTC())
	return nil
}

// fromJSON scans a column of JSON into what it points to, and leaves that alone for NULL.
type fromJSON struct{ into any }

func (j fromJSON) Scan(value any) error {
	if text, ok := value.(string); ok {
		return json.Unmarshal([]byte(text), j.into)
	}
	return nil
}

func now() int64 { return time.Now().UnixMilli() }
