package draw

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// errNoGraphviz is the error of a format that needs Graphviz, where it is not installed.
var errNoGraphviz = errors.New("SVG, PNG and PDF need the program dot, which is not on the PATH; " +
	"install Graphviz (https://graphviz.org), or write a .dot file")

// Formats returns the formats that Write knows.
func Formats() []string { return []string{"dot", "svg", "png", "pdf"} }

// Available returns an error if a format cannot be written on this machine.
func Available(format string) error {
	if format == "dot" {
		return nil
	}
	if _, err := exec.LookPath("dot"); err != nil {
		return errNoGraphviz
	}
	return nil
}

// Write writes the picture in one of the Formats.
func (p *Picture) Write(ctx context.Context, w io.Writer, format string) error {
	return render(ctx, w, format, p.WriteDOT)
}

// Render writes a graph in DOT as one of the Formats.
func Render(ctx context.Context, w io.Writer, format, dot string) error {
	return render(ctx, w, format, func(w io.Writer) error {
		_, err := io.WriteString(w, dot)
		return err
	})
}

// render writes DOT as it is, or has Graphviz turn it into another format.
func render(ctx context.Context, w io.Writer, format string, writeDOT func(io.Writer) error) error {
	if format == "dot" {
		return writeDOT(w)
	}
	var source, complaints bytes.Buffer
	if err := writeDOT(&source); err != nil {
		return err
	}
	dot := exec.CommandContext(ctx, "dot", "-T"+format)
	dot.Stdin = &source
	dot.Stdout = w
	dot.Stderr = &complaints
	err := dot.Run()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return fmt.Errorf("dot failed: %w: %.500s", err, strings.TrimSpace(complaints.String()))
	}
	return nil
}
