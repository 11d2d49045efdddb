package logic

import (
	"regexp"
	"strings"
)

// This file has what the parsers of graphs' formulas and of ISPL both know of LaTeX.

// latexSigns has the sign that each command prints.
var latexSigns = map[string]string{
	"neg": "¬", "lnot": "¬", "land": "∧", "wedge": "∧", "lor": "∨", "vee": "∨",
	"to": "→", "rightarrow": "→", "leftrightarrow": "↔", "top": "⊤", "bot": "⊥",
	"square": "□", "Box": "□", "Diamond": "◇", "lozenge": "◇", "bigcirc": "○",
	"dagger": "†", "emptyset": "∅", "varnothing": "∅", "{": "{", "}": "}",
	"langle": "⟨", "rangle": "⟩", "llangle": "⟪", "rrangle": "⟫", "llbracket": "⟦", "rrbracket": "⟧",
	"le": "≤", "leq": "≤", "leqslant": "≤",
}

var (
	latexCommand  = regexp.MustCompile(`\A\\([A-Za-z]+|[{}])`)
	latexTemporal = regexp.MustCompile(`\A(?:\\math[a-z]+)?\{([XFGURW])\}`)
	latexLayout   = regexp.MustCompile(`\A\\(?:[,:; !]|(?:left|right|[bB]igg?[lr]?|q?quad)\b)`)
	// mathMode has a group for each of the two delimiters around a whole formula.
	mathMode = regexp.MustCompile(`(?s)\A\s*(\$\$?|\\[(\[]).*?(\$\$?|\\[)\]])\s*(?:;\s*|#.*)?\z`)
)

// LaTeXSign returns the sign or the temporal operator that the start of a text prints, such as ¬ for \neg and G for
// \mathsf{G}, and the bytes that this takes. They are 0 if it is neither.
func LaTeXSign(text string) (sign string, size int) {
	temporal := latexTemporal.FindStringSubmatch(text)
	if temporal != nil {
		return temporal[1], len(temporal[0])
	}
	command := latexCommand.FindStringSubmatch(text)
	if command == nil || latexSigns[command[1]] == "" {
		return "", 0
	}
	return latexSigns[command[1]], len(command[0])
}

// LaTeXLayout returns the length of the command at an offset, if that only makes space or sizes a bracket, and else 0.
// A shell's user may write \! for a negation, so that is a space only in a text that is known to be LaTeX, or within
// a doubled bracket.
func LaTeXLayout(text string, offset int, isLaTeX bool) int {
	if !strings.HasPrefix(text[offset:], `\`) {
		return 0
	}
	command := latexLayout.FindString(text[offset:])
	if command != `\!` || isLaTeX {
		return len(command)
	}
	for _, bracket := range []string{"<", ">", "[", "]", "⟨", "⟩"} {
		if strings.HasSuffix(text[:offset], bracket) && strings.HasPrefix(text[offset:], command+bracket) {
			return len(command)
		}
	}
	return 0
}

// WithoutMathMode returns a text with spaces in place of the $…$, $$…$$, \(…\) or \[…\] around it, and whether it
// had them.
func WithoutMathMode(text string) (string, bool) {
	at := mathMode.FindStringSubmatchIndex(text)
	if at == nil {
		return text, false
	}
	blank := func(start, end int) string { return strings.Repeat(" ", end-start) }
	return text[:at[2]] + blank(at[2], at[3]) + text[at[3]:at[4]] + blank(at[4], at[5]) + text[at[5]:], true
}
