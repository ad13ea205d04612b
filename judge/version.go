package judge

import "runtime/debug"

const modulePath = "github.com/gavel/gavel"

// version is set by the linker in release archives.
var version string

// Version returns gavel's version, or "devel" where the build records none.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
}
