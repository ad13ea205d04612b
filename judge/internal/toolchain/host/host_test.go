package host

import "testing"

func TestVersionIn(t *testing.T) {
	for printed, want := range map[string]string{
		"g++ (Debian 12.2.0-14) 12.3.1\nCopyright (C) 2022\n":                             "12.3.1",
		"OpenJDK 64-Bit Server VM warning: in JDK 13\ninfo: kotlinc-jvm 1.3 (JRE 17.0)\n": "1.3",
		"javac 21\nPicked up JAVA_TOOL_OPTIONS: -XX:MaxRAMPercentage=50.0\n":              "21",
		"a tool of our own\n": "",
	} {
		if _, got := versionIn(printed); got != want {
			t.Errorf("%q: got %q, want %q", printed, got, want)
		}
	}
}
