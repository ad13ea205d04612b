package fleet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

var (
	// errMissing says that the object store does not have a piece.
	errMissing = errors.New("missing from the object store")
	// errBroker marks a failure to store a piece, which is no fault of the problem's.
	errBroker = errors.New("the broker failed")
)

// Put implements judge.Shelf. An object that is half way to expiry is written again.
func (b *Broker) Put(ctx context.Context, hash string, content io.Reader) error {
	// A second write to a name deletes the chunks of the first, perhaps while they are read.
	_, err, _ := b.putting.Do(hash, func() (any, error) {
		ctx, cancel := b.whileConnected(ctx)
		defer cancel()
		objects, err := b.js.ObjectStore(ctx, bucket)
		if err != nil {
			return nil, err
		}
		info, err := objects.GetInfo(ctx, hash)
		if errors.Is(err, jetstream.ErrObjectNotFound) || err == nil && time.Since(info.ModTime) > objectTTL/2 {
			return objects.Put(ctx, jetstream.ObjectMeta{Name: hash}, content)
		}
		return nil, err
	})
	if err != nil {
		return fmt.Errorf("%w: store %s: %w", errBroker, hash, err)
	}
	return nil
}

func (b *Broker) Get(ctx context.Context, hash string, to io.Writer) error {
	ctx, cancel := b.whileConnected(ctx)
	defer cancel()
	objects, err := b.js.ObjectStore(ctx, bucket)
	var object jetstream.ObjectResult
	if err == nil {
		object, err = objects.Get(ctx, hash)
	}
	if errors.Is(err, jetstream.ErrObjectNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) {
		return fmt.Errorf("%s is %w", hash, errMissing)
	} else if err != nil {
		return fmt.Errorf("%w: fetch %s: %w", errBroker, hash, err)
	}
	defer object.Close()
	defer context.AfterFunc(ctx, func() { object.Close() })()
	if _, err := io.Copy(to, object); err != nil {
		return fmt.Errorf("fetch %s: %w", hash, err)
	}
	return nil
}

// whileConnected bounds a transfer. One that the broker's restart cuts off would
// otherwise wait out all of transferTimeout.
func (b *Broker) whileConnected(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	reconnects := b.conn.Stats().Reconnects
	go func() {
		for sleep(ctx, retryPause) && b.conn.IsConnected() && b.conn.Stats().Reconnects == reconnects {
		}
		cancel()
	}()
	return ctx, cancel
}
