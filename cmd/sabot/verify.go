package main

import (
	"context"

	"github.com/spf13/pflag"

	"sabot"
	"sabot/cmd/sabot/internal/cli"
	"sabot/cmd/sabot/internal/console"
	"sabot/cmd/sabot/internal/input"
	"sabot/cmd/sabot/internal/limits"
	"sabot/cmd/sabot/internal/process"
	"sabot/cmd/sabot/internal/ruling"
	"sabot/cmd/sabot/internal/schema"
	"sabot/cmd/sabot/internal/usage"
	"sabot/logic/modelio"
)

var verifyCommand = &cli.Command{
	Name:    "verify",
	Args:    "MODEL CERTIFICATE",
	Summary: "check a certificate, without the engines",
	About: `CERTIFICATE is a file from check --certificate. Verify checks each of its lemmas against MODEL, and
prints the verdicts that they prove, or the first lemma that fails.

Verify reads MODEL with the flags that you give, such as --loops, --cost and --atom, and with no
others: they decide what a verdict means. A certificate records the flags that check had. If the
model does not fit it, verify shows them, and --recorded-flags adopts them. Give the files of
--nodes, --apply and --keep again.

In place of MODEL, give a QBF, with a strategy in AIGER from solve --certificate or another solver.
Verify checks that each function reads only earlier variables, and that the functions win.

The exit code is 0 for a valid certificate, whatever verdicts it proves, 1 for an invalid one, 3 if
time or memory runs out, and 2 for bad input.`,
	Examples: `sabot check testdata/access.dot '<demon 2> G !admin' --certificate proof.json
sabot verify testdata/access.dot proof.json
sabot verify game.qcir game.aag`,
	Setup: func(flags *pflag.FlagSet) cli.RunFunc { return addVerifyFlags(flags).run },
}

type verifyFlags struct {
	flags       *pflag.FlagSet
	reader      *input.ModelReader
	limits      limits.Limits
	json, adopt bool
	dimacs      string
}

func addVerifyFlags(flags *pflag.FlagSet) *verifyFlags {
	v := &verifyFlags{flags: flags}
	flags.BoolVar(&v.json, "json", false, "print the result as one JSON object")
	addTimeoutFlag(flags, &v.limits.Timeout)
	flags.BoolVar(&v.adopt, "recorded-flags", false,
		"read the model with the flags that the certificate records, and print them")
	flags.StringVar(&v.dimacs, "dimacs", "",
		"for a QBF, also write to this `FILE` a SAT instance that is unsatisfiable exactly if the functions win")
	v.reader = addModelFlags(flags)
	v.limits.Memory = v.reader.Memory
	return v
}

func (v *verifyFlags) run(ctx context.Context, args []string) (process.Code, error) {
	if len(args) != 2 {
		return process.BadInput, usage.Errorf("verify needs a model and a certificate")
	}
	if err := input.OneStandardInput(append(v.reader.Paths(args[0]), args[1])); err != nil {
		return process.BadInput, err
	}
	own := readingFlags(v.flags)
	if v.adopt && own != nil {
		return process.BadInput, usage.Errorf("give either --recorded-flags or flags of your own, such as %s", own[0])
	}
	ctx, stop := v.limits.Apply(ctx)
	defer stop()
	r, err := limits.Await(ctx, func() (schema.Ruling, error) {
		if v.dimacs != "" || ruling.IsAboutQBF(args[0], args[1]) {
			return v.judgeStrategy(ctx, args[0], args[1])
		}
		return v.judgeCertificate(ctx, args[0], args[1])
	})
	if err != nil {
		return limits.UnknownIfStopped(ctx, err)
	}
	err = ruling.Write(console.Stdout, r, v.json)
	if !r.Valid {
		return process.Fails, err
	}
	return process.OK, err
}

func (v *verifyFlags) judgeCertificate(ctx context.Context, modelPath, path string) (schema.Ruling, error) {
	c, err := sabot.LoadCertificate(path, modelio.Options{MaxBytes: v.reader.Memory.Limit()})
	if err != nil {
		return schema.Ruling{}, err
	}
	if v.adopt {
		if err := adoptFlags(v.flags, c.Flags); err != nil {
			return ruling.Invalid(err), nil
		}
	}
	reading := ruling.Reading{Reader: v.reader, Flags: readingFlags(v.flags), Adopted: v.adopt}
	return ruling.OnCertificate(ctx, modelPath, c, reading)
}

func (v *verifyFlags) judgeStrategy(ctx context.Context, formulaPath, path string) (schema.Ruling, error) {
	if err := refuseModelFlags(v.flags, "--recorded-flags", v.adopt); err != nil {
		return schema.Ruling{}, err
	}
	if v.dimacs == "-" {
		return schema.Ruling{}, usage.Errorf("--dimacs needs a file, since the result goes to standard output")
	}
	return ruling.OnStrategy(ctx, formulaPath, path, v.dimacs, v.reader.Memory)
}
