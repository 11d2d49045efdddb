#!/bin/sh
# Times random QBFs, and the SDL and SCL games that they reduce to, against alternations and against clause density.
#
# Usage: scripts/hardness-study.sh [FOLDER]
# The results and three charts go in FOLDER (default: hardness-study). A second run resumes the first.
set -eu

out=${1:-hardness-study}
mkdir -p "$out"
if [ -z "${SABOT:-}" ]; then
	SABOT=$(cd "$out" && pwd)/sabot
	(cd "$(dirname "$0")/.." && go build -o "$SABOT" ./cmd/sabot)
fi

sweep() {
	"$SABOT" bench random --timeout 30s --jobs "${JOBS:-2}" "$@"
}

for blocks in 1 2 3 4 5 6 7 8; do
	echo "Alternations: $blocks of 8"
	sweep --blocks $blocks --size $((3 * blocks)) --density 6 --seeds 15 --as qbf,sdl,scl -o "$out/alternations.jsonl"
done
echo "Density"
sweep --size 18 --density 0.5..6:0.5 --seeds 15 --as qbf,sdl,scl -o "$out/density.jsonl"
echo "Density, of QBFs too large for the games"
sweep --size 80 --density 1..4:0.25 --seeds 15 -o "$out/large.jsonl"

"$SABOT" plot scaling "$out/alternations.jsonl" --x blocks --by solver,as --cpu \
	--title "Random QBFs with alternating blocks of 3 variables, at density 6" -o "$out/hardness-alternations.svg"
"$SABOT" plot phase "$out/density.jsonl" --cpu \
	--title "Random QBFs with 9 universal and then 9 existential variables" -o "$out/hardness-density.svg"
"$SABOT" plot phase "$out/large.jsonl" --cpu \
	--title "Random QBFs with 40 universal and then 40 existential variables" -o "$out/hardness-large.svg"
echo "The charts are in $out."
