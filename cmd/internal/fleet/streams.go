package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/internal/human"
)

// replicas is how many brokers of a cluster hold each stream, so that one may be lost.
const replicas = 3

// streams holds handles. Each is only a name, and so outlasts its stream.
type streams struct{ objects, results, jobs jetstream.Stream }

// openStreams makes the streams that are missing. It leaves the others as an operator
// may have tuned them.
func (b *Broker) openStreams(ctx context.Context) (s streams, err error) {
	open := func(config jetstream.StreamConfig) (stream jetstream.Stream) {
		if err != nil {
			return nil
		}
		if stream, err = b.js.Stream(ctx, config.Name); errors.Is(err, jetstream.ErrStreamNotFound) {
			stream, err = b.createStream(ctx, config)
		}
		return stream
	}
	s.objects = open(jetstream.StreamConfig{
		Name: objectStream, Subjects: []string{"$O." + bucket + ".C.>", "$O." + bucket + ".M.>"}, MaxAge: objectTTL,
		Discard: jetstream.DiscardNew, AllowRollup: true, AllowDirect: true,
	})
	s.results = open(jetstream.StreamConfig{Name: resultStream, Subjects: []string{resultSubject + ">"}, MaxAge: messageTTL})
	// Jobs come last, so that a worker never gets one before it can store the result.
	s.jobs = open(jetstream.StreamConfig{Name: jobStream, Subjects: []string{jobSubject + ">"}, MaxAge: messageTTL, Retention: jetstream.WorkQueuePolicy})
	return s, err
}

// createStream gives a stream all its replicas, or one where there are too few brokers.
func (b *Broker) createStream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	const noPeers, noCluster = 10005, 10074
	config.Replicas = replicas
	stream, err := b.js.CreateStream(ctx, config)
	if hasCode(err, noPeers, noCluster) {
		config.Replicas = 1
		return b.js.CreateStream(ctx, config)
	}
	return stream, err
}

// checkReplicas says whether the brokers are a cluster in which the loss of one more
// would stop a stream. It fails where a stream has no leader.
func (b *Broker) checkReplicas(ctx context.Context) (atRisk bool, err error) {
	for _, name := range []string{objectStream, resultStream, jobStream} {
		stream, err := b.js.Stream(ctx, name)
		if err != nil {
			return false, err
		}
		config, cluster := stream.CachedInfo().Config, stream.CachedInfo().Cluster
		if cluster == nil || cluster.Name == "" {
			continue
		}
		if cluster.Leader == "" {
			return false, fmt.Errorf("no broker leads the stream %s", name)
		}
		followers := 0
		for _, peer := range cluster.Replicas {
			if !peer.Offline && peer.Active > 0 && peer.Active < requestTimeout {
				followers++
			}
		}
		atRisk = atRisk || followers <= config.Replicas/2
		if config.Replicas < replicas {
			if err := b.addReplicas(ctx, config); err != nil {
				return true, err
			}
		}
	}
	return atRisk, nil
}

// addReplicas replaces a stream, once there are enough brokers. Updating it would keep
// its messages, but nats-server 2.9.10 then leaves a work queue's consumers broken.
func (b *Broker) addReplicas(ctx context.Context, config jetstream.StreamConfig) error {
	trial := jetstream.StreamConfig{Name: "GAVEL_TRIAL", Replicas: replicas}
	if _, err := b.js.CreateStream(ctx, trial); err != nil {
		return nil // it stays at risk
	}
	b.log.Info("replacing a stream by one with replicas", "stream", config.Name)
	if err := errors.Join(b.js.DeleteStream(ctx, trial.Name), b.js.DeleteStream(ctx, config.Name)); err != nil {
		return err
	}
	_, err := b.createStream(ctx, config)
	return err
}

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode)
}

// isFull says whether err comes from a limit on the storage of a server or an account.
func isFull(err error) bool {
	const accountLimit, serverLimit = 10002, 10023
	return hasCode(err, accountLimit, serverLimit)
}

// errFull explains an error for which isFull holds.
func errFull(what string, err error) error {
	return human.WithHint(fmt.Errorf("the broker has no room for %s: %w", what, err), "raise max_file_store in its configuration, or the account's limit")
}

// clear frees the broker's storage of all but the jobs. What is still needed is sent or
// judged again.
func (b *Broker) clear(ctx context.Context) error {
	b.log.Warn("the broker's storage is full; removing problems and results from it")
	return errors.Join(b.objects.Purge(ctx), b.results.Purge(ctx))
}

// last returns the newest message of a subject, or nil.
func last(ctx context.Context, stream jetstream.Stream, subject string) (*jetstream.RawStreamMsg, error) {
	msg, err := stream.GetLastMsgForSubject(ctx, subject)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	}
	return msg, err
}

// remove deletes the messages of a subject.
func remove(ctx context.Context, stream jetstream.Stream, subject string) error {
	for {
		msg, err := last(ctx, stream, subject)
		if msg == nil {
			return err
		}
		if err := stream.DeleteMsg(ctx, msg.Sequence); err != nil {
			return err
		}
	}
}
