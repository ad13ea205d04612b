package fleet

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/singleflight"
)

const (
	jobStream    = "GAVEL_JOBS"
	resultStream = "GAVEL_RESULTS"
	bucket       = "gavel"

	jobSubject      = "gavel.jobs."
	resultSubject   = "gavel.results."
	eventSubject    = "gavel.events."
	helloSubject    = "gavel.workers"
	rollCallSubject = "gavel.rollcall"

	// keepMessages and keepObjects bound the broker's disk. What expires while it is
	// still needed is sent again.
	keepMessages = time.Hour
	keepObjects  = 24 * time.Hour

	// patience is how long one request to the broker may take.
	patience = 5 * time.Second
	// transferTime is how long an object may take, which can be a case of gigabytes.
	transferTime = 10 * time.Minute
	// retryPause is the wait before something that failed is tried again.
	retryPause = 500 * time.Millisecond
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

	streams sync.Map // name to jetstream.Stream
	putting singleflight.Group
}

// Connect fails at once where the broker is not there or refuses. No error or log
// line has the URL's secrets in it.
func Connect(ctx context.Context, access Access, name string, log *slog.Logger) (*Broker, error) {
	options := []nats.Option{
		nats.Name(name),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(retryPause),
		// What could not be sent fails, and is tried again by whoever still needs it.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(patience),
		nats.IgnoreAuthErrorAbort(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("lost the broker", "error", err)
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("found the broker again") }),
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
	if b.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(patience)); err == nil {
		err = b.makeStreams(ctx)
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

// makeStreams makes those that are missing, and leaves the others as an operator
// may have tuned them.
func (b *Broker) makeStreams(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, config := range []jetstream.StreamConfig{
		{Name: jobStream, Subjects: []string{jobSubject + ">"}, MaxAge: keepMessages, Retention: jetstream.WorkQueuePolicy},
		{Name: resultStream, Subjects: []string{resultSubject + ">"}, MaxAge: keepMessages},
	} {
		if _, err := b.js.CreateStream(ctx, config); err != nil && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			return err
		}
	}
	_, err := b.js.ObjectStore(ctx, bucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		_, err = b.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, TTL: keepObjects})
	}
	return err
}

// publish stores a message in its stream.
func (b *Broker) publish(ctx context.Context, subject string, body any) error {
	msg, err := b.encode(ctx, subject, body)
	if err == nil {
		_, err = b.js.PublishMsg(ctx, msg)
	}
	return err
}

// last returns the newest message of a subject, or nil.
func (b *Broker) last(ctx context.Context, stream, subject string) (*jetstream.RawStreamMsg, error) {
	s, err := b.stream(ctx, stream)
	if err != nil {
		return nil, err
	}
	msg, err := s.GetLastMsgForSubject(ctx, subject)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	}
	return msg, err
}

// remove deletes the messages of a subject.
func (b *Broker) remove(ctx context.Context, stream, subject string) error {
	for {
		msg, err := b.last(ctx, stream, subject)
		if msg == nil {
			return err
		}
		s, err := b.stream(ctx, stream)
		if err == nil {
			err = s.DeleteMsg(ctx, msg.Sequence)
		}
		if err != nil {
			return err
		}
	}
}

// stream returns a handle, which is only a name and so outlasts the stream.
func (b *Broker) stream(ctx context.Context, name string) (jetstream.Stream, error) {
	if known, ok := b.streams.Load(name); ok {
		return known.(jetstream.Stream), nil
	}
	s, err := b.js.Stream(ctx, name)
	if err == nil {
		b.streams.Store(name, s)
	}
	return s, err
}

// pause waits, and says whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
