package cache

import "encoding/json"

// Load is Get for a value in JSON, and says whether there was one.
func (l *Log) Load(key Key, value any) bool {
	data, ok := l.Get(key)
	return ok && json.Unmarshal(data, value) == nil
}

func (l *Log) Store(key Key, value any) {
	if data, err := json.Marshal(value); err == nil {
		l.Put(key, data)
	}
}
