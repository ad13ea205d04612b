package fleet

// Objects are in the format of the NATS object store, but are written and read a chunk
// at a time here, because the client's own methods go wrong on nats-server 2.9.10. Its
// Put purges the chunks of a failed write, which that server counts as in use until it
// restarts. Its Get makes a consumer, which a cluster may place on a broker that is lost.

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// maxChunkSize is half of what a broker takes by default. It may take less.
const maxChunkSize = 512 << 10

var (
	// errMissing says that the object store does not have a piece.
	errMissing = errors.New("missing from the object store")
	// errBroker marks a failure to store or fetch a piece, which is no fault of the problem's.
	errBroker = errors.New("the broker failed")
)

func infoSubject(name string) string {
	return "$O." + bucket + ".M." + base64.URLEncoding.EncodeToString([]byte(name))
}

func chunkSubject(info jetstream.ObjectInfo) string { return "$O." + bucket + ".C." + info.NUID }

// Put implements judge.Shelf. An object that is half way to expiry is written again.
func (b *Broker) Put(ctx context.Context, hash string, content io.Reader) error {
	_, err, _ := b.putting.Do(hash, func() (any, error) {
		stored, err := last(ctx, b.objects, infoSubject(hash))
		if err != nil || stored != nil && time.Since(stored.Time) < objectTTL/2 {
			return nil, err
		}
		return nil, b.writeObject(ctx, hash, content)
	})
	if err != nil {
		return fmt.Errorf("%w: store %s: %w", errBroker, hash, err)
	}
	return nil
}

func (b *Broker) writeObject(ctx context.Context, name string, content io.Reader) error {
	info := jetstream.ObjectInfo{ObjectMeta: jetstream.ObjectMeta{Name: name}, Bucket: bucket, NUID: rand.Text()}
	digest, chunk := sha256.New(), make([]byte, max(1, min(maxChunkSize, b.conn.MaxPayload()-maxHeaderSize)))
	for {
		n, err := content.Read(chunk)
		if n > 0 {
			digest.Write(chunk[:n])
			info.Size, info.Chunks = info.Size+uint64(n), info.Chunks+1
			_, err = b.js.Publish(ctx, chunkSubject(info), chunk[:n])
		}
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
	}
	info.Digest = jetstream.GetObjectDigestValue(digest)
	data, err := json.Marshal(info)
	if err == nil {
		_, err = b.js.Publish(ctx, infoSubject(name), data)
	}
	return err
}

func (b *Broker) Get(ctx context.Context, hash string, to io.Writer) error {
	failed := func(err error) error {
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return fmt.Errorf("%s is %w", hash, errMissing)
		}
		return fmt.Errorf("%w: fetch %s: %w", errBroker, hash, err)
	}
	stored, err := b.objects.GetLastMsgForSubject(ctx, infoSubject(hash))
	if err != nil {
		return failed(err)
	}
	var info jetstream.ObjectInfo
	if err := json.Unmarshal(stored.Data, &info); err != nil {
		return failed(err)
	}
	next := uint64(1)
	for range info.Chunks {
		chunk, err := b.objects.GetMsg(ctx, next, jetstream.WithGetMsgSubject(chunkSubject(info)))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			// Put writes the object again only once this is gone. Another reader may have removed it.
			_ = b.objects.DeleteMsg(ctx, stored.Sequence)
		}
		if err != nil {
			return failed(err)
		}
		if _, err := to.Write(chunk.Data); err != nil {
			return err
		}
		next = chunk.Sequence + 1
	}
	return nil
}
