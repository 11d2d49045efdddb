package inquiry

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"sabot"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/draw"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/narrate"
	"sabot/cmd/sabot/internal/output"
	"sabot/cmd/sabot/internal/phrase"
	webpage "sabot/cmd/sabot/internal/report"
	"sabot/cmd/sabot/internal/schema"
	"sabot/cmd/sabot/internal/tell"
	"sabot/internal/collect"
	"sabot/logic/cert"
)

// Evidence says how to back up the verdicts on a graph. A file that is not wanted has an empty path.
type Evidence struct {
	Explain                               bool
	CertificatePath, ReportPath, PlanPath string
	WritePlan                             tell.PlanWriter // for PlanPath
}

// needsStrategy reports whether the proofs must be played. A list has its own plans, but none for a "?" that is cut
// short: that takes the best plan so far from the proof, if the engine gives proofs.
func (g *graphInquiry) needsStrategy() bool {
	proves := g.Options.Engine == sabot.Auto || g.Options.Engine == sabot.Rounds
	asks := slices.ContainsFunc(g.Questions, func(q input.Question) bool { return q.Formula.Question() != nil })
	return g.tellsStrategy() || g.PlanPath != "" && (asks && proves || !g.listsPlans())
}

func (g *graphInquiry) tellsStrategy() bool { return g.Explain || g.ReportPath != "" }

// graphEvidence backs up the verdict of one formula. What was not asked for, or is not ready, is nil.
type graphEvidence struct {
	result      sabot.Result // with its certificate
	explanation *narrate.Explanation
	picture     *draw.Picture
	rows        []schema.PlanRow // the changes of the explanation's plan
	reasoned    []schema.PlanRow // the same for the page, with the reasons that are known
	listed      []schema.PlanRow // the changes of the result's list of plans
}

// support explains a result that the report already tells.
func (g *graphInquiry) support(ctx context.Context, i int, r *report) error {
	if g.listsPlans() && !g.tellsStrategy() && !r.partial {
		return nil
	}
	result := r.evidence.result
	explanation, err := explain(ctx, result)
	if errors.Is(err, sabot.ErrNoStrategy) {
		return nil
	}
	if err != nil {
		return g.Questions[i].Wrap(err)
	}
	r.evidence.explanation = explanation
	r.evidence.rows = tell.PlanRows(explanation)
	f := g.Questions[i].Formula
	if g.ReportPath != "" {
		r.evidence.reasoned = g.withReasons(ctx, f, r.evidence)
		r.evidence.picture = draw.New(g.model, explanation, 0)
		colour(ctx, r.evidence.picture, g.checker, explanation.Formula, result.Elapsed)
	}
	if !g.Explain {
		return nil
	}
	g.teller.Explanation(&r.Report, f, result.Threshold, explanation)
	return g.tellObstacle(ctx, f, r)
}

func explain(ctx context.Context, result sabot.Result) (*narrate.Explanation, error) {
	s, err := result.Strategy()
	if err != nil {
		return nil, err
	}
	return narrate.Explain(ctx, s)
}

// saveEvidence writes the files. What was proved in time is written after a timeout too.
func (g *graphInquiry) saveEvidence(ctx context.Context, reports []report) error {
	if g.CertificatePath != "" {
		if err := g.saveCertificate(ctx, reports); err != nil {
			return err
		}
	}
	if g.PlanPath != "" {
		if err := g.savePlan(ctx, reports); err != nil {
			return err
		}
	}
	if g.ReportPath != "" {
		return g.savePage(ctx, reports)
	}
	return nil
}

// saveCertificate writes one certificate with the proofs of all the reports.
func (g *graphInquiry) saveCertificate(ctx context.Context, reports []report) error {
	var all *cert.Certificate
	for _, r := range reports {
		c := r.evidence.result.Certificate
		if c == nil {
			continue
		}
		if all == nil {
			all = new(*c)
			all.Flags = g.RecordedFlags
			all.FileFlags = g.Reader.FileFlags()
		} else {
			all.Proofs = append(all.Proofs, c.Proofs...)
		}
	}
	if all == nil {
		console.Warn("nothing was decided, so " + g.CertificatePath + " is not written")
		return nil
	}
	return output.WriteResult(ctx, g.CertificatePath, all.Write, g.Inputs...)
}

func (g *graphInquiry) savePage(ctx context.Context, reports []report) error {
	sections := collect.Map(reports, g.section)
	write := func(w io.Writer) error { return webpage.Write(w, filepath.Base(g.Path), sections) }
	return output.WriteResult(ctx, g.ReportPath, write, g.Inputs...)
}

// section is a formula's part of the web page.
func (g *graphInquiry) section(r report) webpage.Section {
	const width = 5 * phrase.FormulaWidth // a page has more room than a terminal
	picture := r.evidence.picture
	if picture == nil {
		picture = draw.New(g.model, nil, 0)
	}
	section := webpage.NewSection(picture, r.evidence.explanation, r.evidence.reasoned)
	section.Verdict = r.Head()
	section.Formula = r.Question(width)
	for _, line := range r.Remarks() {
		section.Details = append(section.Details, phrase.Shorten(line, width))
	}
	plans, remark := r.ListedPlans()
	section.AddPlans(g.model, plans, remark)
	return section
}
