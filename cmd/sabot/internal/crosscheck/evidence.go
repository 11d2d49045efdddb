package crosscheck

import (
	"bytes"
	"context"
	"errors"

	"sabot"
	"sabot/cmd/sabot/internal/instance"
	"sabot/cmd/sabot/internal/tool"
	"sabot/logic"
)

// The names of the files of evidence. Their extensions are none that [instance.Find] takes for a case.
const (
	CertificateFile = "case.certificate"
	ReductionFile   = "case.reduced"
)

// Evidence returns the rounds engine's certificate for a case, once the verifier has accepted it. For a QBF that is
// the certificate of its SDL game, whose model comes with it.
func Evidence(ctx context.Context, c instance.Instance) (files []tool.File, err error) {
	if c.Kind() == instance.QBF {
		var model bytes.Buffer
		if c, err = c.As("sdl"); err != nil {
			return nil, err
		}
		if err := c.Write(&model, ""); err != nil {
			return nil, err
		}
		files = append(files, tool.File{Name: ReductionFile, Data: model.Bytes()})
	}
	checker, err := sabot.NewChecker(c.Model, sabot.Options{Certify: true, Jobs: 1, AllStates: c.Model.Initial() == logic.NoState})
	if err != nil {
		return nil, err
	}
	result, err := checker.Check(ctx, c.Formula)
	if err != nil {
		return nil, err
	}
	if result.Certificate == nil {
		return nil, errors.New("the time ran out")
	}
	var text bytes.Buffer
	if err := errors.Join(sabot.Verify(ctx, c.Model, result.Certificate), result.Certificate.Write(&text)); err != nil {
		return nil, err
	}
	return append(files, tool.File{Name: CertificateFile, Data: text.Bytes()}), nil
}
