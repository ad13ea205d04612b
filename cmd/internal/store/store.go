package store

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver
)

const FileName = "board.db"

// readers bounds the queries under way, each of which holds a page cache.
const readers = 4

//go:embed migrations/*.sql
var migrations embed.FS

var ErrNotFound = errors.New("not found")

// Refusal is an error in what was asked, worded for the person who asked.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Store is an open data folder. It is safe for concurrent use.
type Store struct {
	reader, writer *pool
	read           querier
	writes         writeQueue
}

// Open opens the store in dir, and makes both where they are missing.
func Open(dir string) (*Store, error) {
	path := filepath.Join(dir, FileName)
	err := create(path)
	if err != nil {
		return nil, err
	}
	writer := connect(path, 1, "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(1)")
	reader := connect(path, readers, "query_only(1)")
	s := &Store{reader: reader, writer: writer, read: reader.statement}
	if err = migrate(writer.db); err == nil {
		err = errors.Join(writer.prepare(), reader.prepare())
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// MakeFolder makes a private data folder, unless dir exists.
func MakeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// The folder often lies in a workspace under version control.
	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)
}

// create makes an empty database where there is none. SQLite's own would be
// readable by everyone.
func create(path string) error {
	if err := MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// connect makes a pool. The file is opened, and may fail to open, at its first use.
func connect(path string, connections int, pragmas ...string) *pool {
	query := url.Values{"_txlock": {"immediate"}, "_pragma": append([]string{"busy_timeout(30000)"}, pragmas...)}
	db, _ := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?"+query.Encode()) // fails only for an unknown driver
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &pool{db: db}
}

// migrate applies the missing migrations, all or none.
func migrate(db *sql.DB) error {
	steps, _ := fs.Glob(migrations, "migrations/*.sql") // embedded files can always be listed and read
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	var version int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version > len(steps) {
		return fmt.Errorf("the store has version %d, and this gavel knows only %d\n  hint: upgrade gavel", version, len(steps))
	}
	for i := version; i < len(steps); i++ {
		script, _ := migrations.ReadFile(steps[i])
		if _, err := tx.Exec(fmt.Sprintf("%s\nPRAGMA user_version = %d", script, i+1)); err != nil {
			return fmt.Errorf("%s: %w", steps[i], err)
		}
	}
	return tx.Commit()
}

func (s *Store) Close() error { return errors.Join(s.reader.db.Close(), s.writer.db.Close()) }

func (s *Store) Ping() error { return s.reader.db.QueryRow("PRAGMA user_version").Scan(new(int)) }

// Backup makes dir a data folder that holds the store in from as it is at one
// moment. A server may go on using that store. It overwrites no other store.
func Backup(from, dir string) error {
	path := filepath.Join(dir, FileName)
	if _, err := os.Lstat(path); err == nil {
		return Refusal(path + " exists\n  hint: name a new folder for each backup")
	}
	source := filepath.Join(from, FileName)
	// No migration here: a backup is what one takes before an upgrade.
	live := connect(source, 1)
	defer live.db.Close()
	partial := path + ".partial"
	os.Remove(partial)
	if err := create(partial); err != nil {
		return err
	}
	defer os.Remove(partial)
	if _, err := live.db.Exec("VACUUM INTO ?", partial); err != nil {
		return fmt.Errorf("copying %s to %s: %w", source, path, err)
	}
	copied, err := os.Open(partial)
	if err != nil {
		return err
	}
	if err := errors.Join(copied.Sync(), copied.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
