package slot

import "strconv"

func fields(s string) []string {
	var words []string
	start := 0
	for i := 0; i <= len(s); i++ {
		if i == len(s) || s[i] <= ' ' {
			if i > start {
				words = append(words, s[start:i])
			}
			start = i + 1
		}
	}
	return words
}

// atoi returns the number that s starts with, after any space, or 0.
func atoi(s string) int64 {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	end := 0
	for end < len(s) && '0' <= s[end] && s[end] <= '9' {
		end++
	}
	n, _ := strconv.ParseInt(s[:end], 10, 64)
	return n
}

// valueOf returns the number on the line that starts with key, or 0.
func valueOf(lines, key string) int64 {
	_, after, _ := cut("\n"+lines, "\n"+key)
	return atoi(after)
}

// below says that the clean absolute path lies strictly inside dir.
func below(path, dir string) bool {
	return len(path) > len(dir) && path[:len(dir)] == dir && (dir == "/" || path[len(dir)] == '/')
}
