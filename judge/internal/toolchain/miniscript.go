package toolchain

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/judge/internal/toolchain/host"
)

// inspectMiniScript adds the interpreter's lib folder, whose files may be links.
func inspectMiniScript(_ context.Context, in *host.Install) {
	lib := filepath.Join(filepath.Dir(in.Program), "lib")
	modules, _ := filepath.Glob(filepath.Join(lib, "*.ms"))
	in.Watched = append(append(in.Watched, lib), modules...)
	if len(modules) > 0 {
		in.Readable = append(in.Readable, lib)
	}
	for _, module := range modules {
		if target, err := filepath.EvalSymlinks(module); err == nil && !strings.HasPrefix(target, lib+"/") {
			in.Readable = append(in.Readable, target)
		}
	}
}

// stageMiniScript supplies pprint, which Mini Micro has and the command line
// lacks. The import shares the first line, so that line numbers stand.
func stageMiniScript(j *job) error {
	for _, name := range j.sources() {
		if bytes.Contains(j.files[name], []byte("pprint")) {
			source := j.files[j.entry]
			if bytes.HasPrefix(source, []byte("#!")) {
				source = splice(source, 0, 0, "//")
			}
			j.files[j.entry] = splice(source, 0, 0, `import "gavel_driver"; `)
			j.files[path.Join(path.Dir(j.entry), "gavel_driver.ms")] = embedded("miniscript/support/pprint.ms")
			break
		}
	}
	return nil
}
