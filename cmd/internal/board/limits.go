package board

import (
	"crypto/sha256"
	"maps"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/gavel/gavel/internal/human"
)

type limits struct {
	submissions, runs, questions *limiter
	// Guesses at one name are limited tightly for each client and loosely over all,
	// so that one stranger cannot lock a user out.
	guessesByClient, guesses *limiter
	// hashes has room for a classroom behind one address.
	hashes *limiter
}

func newLimits(perMinute int) limits {
	return limits{
		submissions:     newLimiter("submissions", perMinute),
		runs:            newLimiter("runs", perMinute),
		questions:       newLimiter("questions", perMinute),
		guessesByClient: newLimiter("attempts to sign in", 5),
		guesses:         newLimiter("attempts to sign in", 30),
		hashes:          newLimiter("attempts to sign in or register", 120),
	}
}

// limiter gives each key a minute's allowance, which refills evenly.
type limiter struct {
	what      string
	perMinute int

	mu sync.Mutex
	// buckets go by a hash of the key, since a client chooses how long a name is.
	buckets map[[sha256.Size]byte]*rate.Limiter
	swept   time.Time
}

func newLimiter(what string, perMinute int) *limiter {
	return &limiter{what: what, perMinute: perMinute, buckets: map[[sha256.Size]byte]*rate.Limiter{}}
}

// take uses one of the key's allowance, or refuses the request.
func (l *limiter) take(r *request, key string) error {
	wait := l.reserve(key, time.Now())
	if wait == 0 {
		return nil
	}
	seconds := int(math.Ceil(wait.Seconds()))
	r.w.Header().Set("Retry-After", strconv.Itoa(seconds))
	return refuse(http.StatusTooManyRequests, "too many %s: try again in %s", l.what, human.Count(seconds, "second"))
}

// reserve returns 0 if it took one of the allowance, and else the wait for the next.
func (l *limiter) reserve(key string, now time.Time) time.Duration {
	if l.perMinute == 0 {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.swept) > time.Minute {
		maps.DeleteFunc(l.buckets, func(_ [sha256.Size]byte, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(l.perMinute) })
		l.swept = now
	}
	hash := sha256.Sum256([]byte(key))
	if l.buckets[hash] == nil {
		l.buckets[hash] = rate.NewLimiter(rate.Limit(l.perMinute)/60, l.perMinute)
	}
	if l.buckets[hash].AllowN(now, 1) {
		return 0
	}
	return time.Duration((1 - l.buckets[hash].TokensAt(now)) * float64(time.Minute) / float64(l.perMinute))
}
