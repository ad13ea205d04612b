package fleet

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/singleflight"
)

const (
	jobStream    = "GAVEL_JOBS"
	resultStream = "GAVEL_RESULTS"
	bucket       = "gavel"
	objectStream = "OBJ_" + bucket

	jobSubject          = "gavel.jobs."
	resultSubject       = "gavel.results."
	eventSubject        = "gavel.events."
	helloSubject        = "gavel.workers"
	helloRequestSubject = "gavel.rollcall"

	// messageTTL and objectTTL bound the broker's disk. What expires while it is
	// still needed is sent again.
	messageTTL = time.Hour
	objectTTL  = 24 * time.Hour

	requestTimeout = 5 * time.Second
	retryPause     = 500 * time.Millisecond
)

// Access says how to reach a broker. All but URL are optional files.
type Access struct {
	// URL may be several, separated by commas, and may hold a password or token.
	URL                        string
	Credentials, CA, Cert, Key string
}

// Broker is a connection that outlasts the broker's restarts. It is a judge.Shelf.
type Broker struct {
	conn *nats.Conn
	js   jetstream.JetStream
	log  *slog.Logger

	streams

	putting singleflight.Group
}

// Connect fails at once where the broker is not there or refuses. No error or log
// line has the URL's secrets in it.
func Connect(ctx context.Context, access Access, name string, log *slog.Logger) (*Broker, error) {
	options := []nats.Option{
		nats.Name(name),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(retryPause),
		// Nothing is buffered while disconnected: the sender gets an error, and retries.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(requestTimeout),
		nats.IgnoreAuthErrorAbort(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("lost the broker", "error", err)
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("reconnected to the broker") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("broker", "error", err) }),
	}
	if access.Credentials != "" {
		options = append(options, nats.UserCredentials(access.Credentials))
	}
	if access.CA != "" {
		options = append(options, nats.RootCAs(access.CA))
	}
	if access.Cert != "" || access.Key != "" {
		options = append(options, nats.ClientCert(access.Cert, access.Key))
	}
	conn, err := nats.Connect(access.URL, options...)
	if _, unparsed := errors.AsType[*url.Error](err); unparsed {
		return nil, errors.New("the broker's URL is malformed\n  hint: write nats://USER:PASSWORD@HOST:PORT, with special characters percent-encoded")
	} else if err != nil {
		return nil, fmt.Errorf("connect to the broker: %w\n  hint: check that nats-server -js runs there, and the credentials and certificates", err)
	}
	b := &Broker{conn: conn, log: log}
	if b.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(requestTimeout)); err == nil {
		b.streams, err = b.openStreams(ctx)
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("set up JetStream: %w\n  hint: start nats-server with -js", err)
	}
	return b, nil
}

// Close sends what is buffered, and disconnects.
func (b *Broker) Close() {
	_ = b.conn.FlushTimeout(time.Second) // nothing depends on a last hello
	b.conn.Close()
}

func (b *Broker) publish(ctx context.Context, subject string, body any) error {
	msg, err := b.encode(ctx, subject, body)
	if err == nil {
		_, err = b.js.PublishMsg(ctx, msg)
	}
	return err
}

// stateLog logs when something starts to fail and when it works again, not each attempt.
type stateLog struct{ failing bool }

func (s *stateLog) update(log *slog.Logger, err error, failed, recovered string) {
	if err != nil && !s.failing {
		log.Warn(failed, "error", err)
	} else if err == nil && s.failing {
		log.Info(recovered)
	}
	s.failing = err != nil
}

// sleep waits, and says whether ctx is still alive.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
