package report

import "testing"

func TestBytes(t *testing.T) {
	for size, want := range map[int64]string{
		999: "999 B", 999 << 10: "999 KiB", 1004 << 10: "1 MiB", 7500 << 10: "7.3 MiB", 1000 << 20: "1000 MiB", 1536 << 20: "1.5 GiB",
	} {
		if got := Bytes(size); got != want {
			t.Errorf("%d shows as %q, want %q", size, got, want)
		}
	}
}
