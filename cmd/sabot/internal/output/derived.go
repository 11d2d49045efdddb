package output

import (
	"fmt"
	"hash/crc32"
	"os"
	"strings"

	"sabot/logic/modelio"
)

// Signed returns the text of a file whose name sabot has derived, with a last line by which CheckDerived knows it.
// The text ends with a line break, and comment is what begins a comment in its format.
func Signed(text, comment string) string { return text + comment + signature(text) }

func signature(text string) string {
	sum := crc32.ChecksumIEEE([]byte(text))
	return fmt.Sprintf(" sabot wrote this file, and may replace it unless it is edited (%08x)\n", sum)
}

// CheckDerived is Check for a file that the user has not named. If one is there, it must be just as Signed made it.
func CheckDerived(path string, inputs ...string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return nil
	}
	if err := Check(path, inputs...); err != nil {
		return err
	}
	if !info.Mode().IsRegular() || !isSigned(path) {
		return fmt.Errorf("cannot write %s: it is there already, and not as sabot wrote it; "+
			"move it, or choose another name for the output", path)
	}
	return nil
}

func isSigned(path string) bool {
	file, err := modelio.LoadText(path, modelio.Options{})
	if err != nil {
		return false
	}
	text := file.String()
	lastLine := strings.LastIndex(strings.TrimSuffix(text, "\n"), "\n") + 1
	return strings.HasSuffix(text, signature(text[:lastLine]))
}
