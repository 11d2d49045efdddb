package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/pflag"
)

// release is the number of this release.
const release = "0.2.0"

var versionCommand = &command{
	name:    "version",
	summary: "print the release, and the commit it was built from",
	setup: func(*pflag.FlagSet) runFunc {
		return func(_ context.Context, args []string) (exitCode, error) {
			if len(args) > 0 {
				return exitBadInput, usagef("version takes no arguments")
			}
			_, err := fmt.Fprintf(stdout, "sabot %s (%s %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return exitOK, err
		}
	},
}

// version returns the release, followed by the commit if the build recorded it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%s+%.7s", release, setting.Value)
			}
		}
	}
	return release
}
