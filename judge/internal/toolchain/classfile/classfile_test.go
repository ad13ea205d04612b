package classfile

import (
	"fmt"
	"testing"
)

// A class with a long constant, one interface, no field, and one method with an attribute.
const class = "\xca\xfe\xba\xbe\x00\x00\x00\x3d" + "\x00\x05" + "\x0512345678" + "\x01\x00\x04main" + "\x01\x00\x03()V" +
	"\x00\x00\x00\x00\x00\x00" + "\x00\x01\x00\x00" + "\x00\x00" + "\x00\x01" + "\x00\x08\x00\x03\x00\x04" + "\x00\x01\x00\x00\x00\x00\x00\x02xy"

func TestMethods(t *testing.T) {
	if got := fmt.Sprint(Read([]byte(class))); got != "{[{main ()V false true}] [main ()V] []} <nil>" {
		t.Error(got)
	}
	for size := range len(class) {
		if _, err := Read([]byte(class[:size])); err == nil {
			t.Errorf("the first %d bytes count as a class", size)
		}
	}
}

func FuzzMethods(f *testing.F) {
	f.Add([]byte(class))
	f.Fuzz(func(t *testing.T, data []byte) {
		if class, _ := Read(data); len(class.Methods)*8 > len(data) {
			t.Errorf("%d methods in %d bytes", len(class.Methods), len(data))
		}
	})
}
