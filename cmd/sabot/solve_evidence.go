package main

import (
	"bytes"
	"context"
	"errors"

	"sabot/cmd/sabot/internal/tool"
	"sabot/qbf/format"
	"sabot/qbf/solver"
	"sabot/qbf/verify"
)

// strategyEvidence returns the winning strategy for the QBF in a file, once the verifier has accepted it.
func strategyEvidence(ctx context.Context, formula tool.File) (tool.File, error) {
	instance, err := format.Read(bytes.NewReader(formula.Data), formula.Name)
	if err != nil {
		return tool.File{}, err
	}
	strategy := solveInstance(ctx, instance, solver.Options{Jobs: 1, Strategy: true}).Strategy
	if strategy == nil {
		return tool.File{}, context.Cause(ctx)
	}
	var text bytes.Buffer
	f := instance.Formula()
	err = errors.Join(format.WriteStrategy(&text, f, strategy, format.Text), verify.Strategy(ctx, f, strategy))
	return tool.File{Name: "case.aag", Data: text.Bytes()}, err
}
