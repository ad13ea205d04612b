package fleet

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/nats-io/nats.go"

	"github.com/gavel/gavel/judge"
)

// protocol is the version of every message. It must change whenever an older gavel
// would misread one. The fields of hello keep their meaning in all versions.
const protocol = 1

const (
	protocolHeader = "Gavel-Protocol"
	// objectHeader names the object that holds a body too large for a message.
	objectHeader = "Gavel-Object"
)

// hello says who a worker is. The board's answer has only the versions.
type hello struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`

	ID        string   `json:"id,omitempty"`
	Host      string   `json:"host,omitempty"`
	Sandbox   string   `json:"sandbox,omitempty"`
	Languages []string `json:"languages,omitempty"`
	// Toolchains has the version of each language. The first release sent none.
	Toolchains map[string]string `json:"toolchains,omitempty"`
	Slots      int               `json:"seats,omitempty"`
	Busy       int               `json:"busy,omitempty"`
	Judged     int               `json:"judged,omitempty"`
	// Priorities says that it takes urgent and idle jobs from queues of their own. The
	// first release has one queue for all.
	Priorities bool `json:"priorities,omitempty"`
	// Leaving says that the worker takes no more jobs.
	Leaving bool `json:"leaving,omitempty"`
}

// priorities has the end of the name of each one's queue.
var priorities = map[judge.Priority]string{judge.Normal: "", judge.Urgent: "-urgent", judge.Idle: "-idle"}

// group names the work queue from which the worker takes jobs of a priority.
func (h hello) group(priority judge.Priority) string {
	sum := sha256.Sum256(fmt.Append(nil, h.Languages))
	name := fmt.Sprintf("v%d-%x", h.Protocol, sum[:6])
	if h.Priorities {
		name += priorities[priority]
	}
	return name
}

type job struct {
	// Problem is the hash of a packed problem.
	Problem     string           `json:"problem"`
	Submission  judge.Submission `json:"submission"`
	NoCache     bool             `json:"no_cache,omitempty"`
	SamplesOnly bool             `json:"samples_only,omitempty"`
	Verbose     bool             `json:"verbose,omitempty"`
	// The first release knows none of these, and runs every case.
	Priority   judge.Priority `json:"priority,omitempty"`
	Until      judge.Until    `json:"until,omitempty"`
	Checkpoint []byte         `json:"checkpoint,omitempty"`
}

// progress says that a case has been judged or, with none, that the job has started.
type progress struct {
	Case  *judge.CaseResult `json:"case,omitempty"`
	Index int               `json:"index,omitempty"`
}

// reply has a result, or says why there is none.
type reply struct {
	Result *judge.Result `json:"result,omitempty"`
	// Checkpoint is the Result's.
	Checkpoint []byte `json:"checkpoint,omitempty"`
	Error      string `json:"error,omitempty"`
	// Missing says that the object store lacks something that the job names.
	Missing bool `json:"missing,omitempty"`
}

// protocolError is the error of reading a message of another version.
type protocolError string

func (p protocolError) Error() string {
	return fmt.Sprintf("the message is of protocol %q, and gavel %s speaks protocol %d", string(p), judge.Version(), protocol)
}

// maxHeaderSize is what a message needs besides its body.
const maxHeaderSize = 1 << 10

func (b *Broker) encode(ctx context.Context, subject string, body any) (*nats.Msg, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	msg := &nats.Msg{Subject: subject, Header: nats.Header{protocolHeader: {strconv.Itoa(protocol)}}, Data: data}
	if int64(len(data)) <= b.conn.MaxPayload()-maxHeaderSize {
		return msg, nil
	}
	hash := fmt.Sprintf("%x", sha256.Sum256(data))
	msg.Header.Set(objectHeader, hash)
	msg.Data = nil
	return msg, b.Put(ctx, hash, bytes.NewReader(data))
}

func (b *Broker) decode(ctx context.Context, header nats.Header, data []byte, body any) error {
	if version := header.Get(protocolHeader); version != strconv.Itoa(protocol) {
		return protocolError(version)
	}
	if hash := header.Get(objectHeader); hash != "" {
		var object bytes.Buffer
		if err := b.Get(ctx, hash, &object); err != nil {
			return err
		}
		data = object.Bytes()
	}
	return json.Unmarshal(data, body)
}
