package charts

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var (
	// decoration matches a divider, a delay, a gap, the end of a box, and a duration between two anchors.
	decoration = regexp.MustCompile(`(?i)^(==.*==$|\.\.\.|…|\|\|\d*\|\|?$|end\s*box$|\{\w+\}\s*<->\s*\{\w+\})`)
	// placed matches the sign that puts a note beside the last one, or the side of a header or a footer.
	placed = regexp.MustCompile(`(?i)^(?:[/&]\s*([hr]?note\b.*)|(?:center|left|right)\s*((?:header|footer)\b.*))$`)
	// quotedText matches a name in quotes or a link, whose colons do not begin the text of a note.
	quotedText  = regexp.MustCompile(`"[^"]*"|\[\[.*?\]\]`)
	legendPlace = regexp.MustCompile(`(?i)^(top|bottom)?\s*(left|right|center)?$`)

	endOfNote  = regexp.MustCompile(`(?i)^end\s*[hr]?note$`)
	endOfText  = regexp.MustCompile(`(?i)^end\s*(title|header|footer|legend|caption)$`)
	endOfSkin  = regexp.MustCompile(`^}$`)
	endOfStyle = regexp.MustCompile(`(?i)</style>$`)
	endOfBody  = regexp.MustCompile(`\]$`)
)

// textKeywords are followed by free text.
var textKeywords = []string{"title", "header", "footer", "caption", "legend"}

// A skipped is a note or the like that takes several lines.
type skipped struct {
	keyword string
	line    int
	end     *regexp.Regexp
	depth   int // of the braces within a skinparam's own
}

// skip reports whether a line is only for the picture. If it opens a block, the lines up to its end are skipped too.
func (p *parser) skip(keyword, rest, line string) bool {
	until := func(end *regexp.Regexp, isBlock bool) bool {
		if isBlock {
			p.skipped = &skipped{keyword: cmp.Or(keyword, line), line: p.line, end: end}
		}
		return true
	}
	switch keyword {
	case "note", "hnote", "rnote":
		return until(endOfNote, !strings.Contains(quotedText.ReplaceAllString(rest, ""), ":"))
	case "title", "header", "footer", "caption":
		return until(endOfText, rest == "")
	case "legend":
		return until(endOfText, legendPlace.MatchString(rest))
	case "skinparam", "sprite":
		return until(endOfSkin, strings.HasSuffix(rest, "{"))
	case "autonumber", "hide", "show", "box", "scale", "skin", "mainframe", "footbox", "url",
		"newpage", "autonewpage", "!theme", "!pragma":
		return true
	}
	if strings.HasPrefix(strings.ToLower(line), "<style>") {
		return until(endOfStyle, !endOfStyle.MatchString(line))
	}
	match := placed.FindStringSubmatch(line)
	if match != nil {
		line = match[1] + match[2]
		word, rest := cutWord(line)
		return p.skip(strings.ToLower(word), rest, line)
	}
	return decoration.MatchString(line) || strings.EqualFold(tidy(line), "ignore newpage")
}

// skipOn reads a line within a block that is skipped.
func (p *parser) skipOn(keyword, line string) error {
	s := p.skipped
	switch {
	case keyword == "@enduml": // or the block would swallow the next chart
		p.line = s.line
		return fmt.Errorf("this %s is not closed", s.keyword)
	case s.end == endOfSkin && strings.HasSuffix(line, "{"):
		s.depth++
	case !s.end.MatchString(line):
	case s.depth > 0:
		s.depth--
	default:
		p.skipped = nil
	}
	return nil
}
