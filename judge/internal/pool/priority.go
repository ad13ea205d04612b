package pool

import "context"

// Priority says who waits for whom. Package judge documents it.
type Priority int

const (
	Normal Priority = iota
	Urgent
	Idle
)

// caller travels in a context, since all the steps of one call share it.
type caller struct {
	priority Priority
	// own has the token that an urgent caller keeps between its steps.
	own chan token
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	c, _ := ctx.Value(callerKey{}).(caller)
	return c
}

// Begin gives a priority to all that is done under the context that it returns, until end.
// An urgent caller waits here, once, for a slot of its own: the reserve, or else the next
// to become free. Idle work starts only while no other caller is between Begin and end.
func (p *Pool[Slot]) Begin(ctx context.Context, priority Priority) (_ context.Context, end func(), err error) {
	c, release := caller{priority: priority}, func() {}
	if priority == Urgent {
		if release, err = p.takeFirst(ctx, p.reserve, p.urgent); err != nil {
			return nil, nil, err
		}
		c.own = filled(1)
	}
	leave := p.count(&p.active, priority != Idle)
	return context.WithValue(ctx, callerKey{}, c), func() { release(); leave() }, nil
}

// Join announces a caller that has work for a slot until it leaves. While there are as many
// as slots, Each keeps to one: a second would only delay the others, perhaps for a run that
// turns out to be needless.
func (p *Pool[Slot]) Join(ctx context.Context) (leave func()) {
	return p.count(&p.joined, callerOf(ctx).priority == Normal)
}

func (p *Pool[Slot]) acquire(ctx context.Context) (release func(), err error) {
	c := callerOf(ctx)
	if c.priority != Idle {
		return p.takeFirst(ctx, c.own, nil)
	}
	select {
	case <-p.idle:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var putBack func()
	if err = p.await(ctx, func() bool { return p.active == 0 }); err == nil {
		putBack, err = p.takeFirst(ctx, nil, nil)
	}
	if err != nil {
		p.idle <- token{}
		return nil, err
	}
	return func() { putBack(); p.idle <- token{} }, nil
}

// takeFirst takes the special token if it is there, and otherwise the first that comes,
// whether special, shared or handed over. Both channels may be nil.
func (p *Pool[Slot]) takeFirst(ctx context.Context, special, handed chan token) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	putBack := func() { special <- token{} }
	select {
	case <-special:
		return putBack, nil
	default:
	}
	select {
	case <-special:
		return putBack, nil
	case <-handed:
	case <-p.tokens:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return func() {
		select {
		case p.urgent <- token{}:
		default:
			p.tokens <- token{}
		}
	}, nil
}

// count adds a caller to one of the pool's counts, if it is to be counted.
func (p *Pool[Slot]) count(n *int, counted bool) (leave func()) {
	if !counted {
		return func() {}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	*n++
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		*n--
		close(p.fewer)
		p.fewer = make(chan struct{})
	}
}

// await waits until the counts are low enough. It calls holds under the lock.
func (p *Pool[Slot]) await(ctx context.Context, holds func() bool) error {
	for ctx.Err() == nil {
		p.mu.Lock()
		held, fewer := holds(), p.fewer
		p.mu.Unlock()
		if held {
			return nil
		}
		select {
		case <-fewer:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
