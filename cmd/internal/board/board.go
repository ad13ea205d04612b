package board

import (
	"context"
	"errors"
	"html/template"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/cmd/internal/board/standings"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

const (
	// grace is how long a stop waits for requests and for submissions being judged.
	grace = 10 * time.Second
	// writeTimeout is how long a client may take over a response, or over one event.
	writeTimeout = time.Minute
)

type Options struct {
	Workspace string
	// Data is the folder of the store. It must be among those that Engine hides.
	Data string
	// Engine makes the samples. Backend judges submissions and runs.
	Engine     *judge.Judge
	Backend    queue.Backend
	Collectors []prometheus.Collector
	Title      string
	// Rate bounds a user's submissions a minute, and apart from them their runs. 0 lifts it.
	Rate int
	// Closed turns registration off.
	Closed bool
	// Private shows nothing to those who are not signed in. It implies Closed.
	Private bool
	// BehindProxy says that every request comes through a proxy that serves HTTPS
	// and adds the client's address to X-Forwarded-For.
	BehindProxy bool
	Log         *slog.Logger
}

type Board struct {
	options   Options
	log       *slog.Logger
	lock      *flock.Flock
	store     *store.Store
	catalog   *catalog.Catalog
	contests  *contests.Set
	languages []judge.Language
	queue     *queue.Queue
	pages     map[string]*template.Template
	limits    limits
	metrics   *metrics
	// stopping is closed when Serve begins to stop.
	stopping <-chan struct{}

	notices     sync.Map // a session's secret to its notice
	makingToken sync.Mutex
	comparing   sync.Mutex // one search for similar submissions at a time

	scoreboards sync.Map // a scoreboardKey to its *scoreboard
	previews    sync.Map // an admin's ID to their *preview
	previewing  sync.WaitGroup

	standings standings.Table
	// updating keeps an older reading of the store from replacing a newer one in standings.
	updating sync.Mutex
	revision int64
}

func Open(options Options) (*Board, error) {
	if options.Engine.Sandbox() == "off" {
		return nil, errors.New("a board runs strangers' programs, so it does not start with the sandbox off\n" +
			"  hint: gavel doctor shows which levels this machine has")
	}
	options.Closed = options.Closed || options.Private
	b := &Board{options: options, log: options.Log, limits: newLimits(options.Rate), revision: -1}
	var err error
	if b.languages, err = judge.Languages(options.Workspace); err != nil {
		return nil, err
	}
	if err := b.openStore(); err != nil {
		return nil, err
	}
	if b.contests, err = contests.Open(options.Workspace, b.store, b.log); err == nil {
		b.catalog, err = catalog.Open(options.Workspace, options.Engine, b.contests, b.log)
	}
	if err == nil {
		err = b.catchUp()
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	b.pages, b.metrics = b.parsePages(), newMetrics(b)
	return b, nil
}

func (b *Board) openStore() (err error) {
	if b.store, err = store.Open(b.options.Data); err != nil {
		return err
	}
	b.lock = flock.New(filepath.Join(b.options.Data, "serve.lock"))
	locked, err := b.lock.TryLock()
	if err == nil && !locked {
		err = store.Refusal(b.options.Data + ": another gavel serve is using this data folder\n  hint: stop it, or name another folder with --data")
	}
	if err != nil {
		b.Close()
	}
	return err
}

func (b *Board) Close() error {
	if b.catalog != nil {
		b.catalog.Close()
	}
	if b.contests != nil {
		b.contests.Close()
	}
	return errors.Join(b.store.Close(), b.lock.Close())
}

// Serve judges and answers requests until ctx ends, and then stops gracefully. It
// may be called once.
func (b *Board) Serve(ctx context.Context, listener net.Listener) (err error) {
	b.queue, err = queue.Start(queue.Options{
		Store: b.store, Backend: b.options.Backend, Problems: b.catalog, Log: b.log,
		OnStart:  func(waited time.Duration) { b.metrics.waiting.Observe(waited.Seconds()) },
		OnRecord: b.recorded, OnComplete: func(sub store.Summary) { b.noteAttempt(sub.ID) }, Ranked: b.ranksByScore,
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	b.stopping = ctx.Done()
	server := &http.Server{
		Handler:           b.routes(),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(b.log.Handler(), slog.LevelError),
	}
	var running sync.WaitGroup
	running.Go(func() { b.followStore(ctx) })
	running.Go(func() { b.findLanguages(ctx) })
	running.Go(func() {
		if served := server.Serve(listener); !errors.Is(served, http.ErrServerClosed) {
			err = served
			cancel()
		}
	})

	<-ctx.Done()
	b.log.Info("stopping")
	deadline, done := context.WithTimeout(context.Background(), grace)
	defer done()
	running.Go(func() { b.queue.Stop(deadline) })
	if server.Shutdown(deadline) != nil {
		server.Close()
	}
	running.Wait()
	b.previewing.Wait()
	return err
}

// findLanguages looks for the toolchains before the first visitor has to wait for that.
func (b *Board) findLanguages(ctx context.Context) {
	ids := each.Map(b.languages, func(l judge.Language) string { return l.ID })
	offered := each.Filter(ids, func(id string) bool { return ctx.Err() == nil && b.options.Backend.Offers(ctx, id) })
	b.log.Info("found the languages", "offered", offered)
}
