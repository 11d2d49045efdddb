#!/bin/sh
# Times random QBFs, and the SDL and SCL games that they reduce to, against alternations and against clause density.
#
# Usage: scripts/hardness-study.sh [FOLDER]
# The results and two charts go in FOLDER (default: hardness-study). A second run resumes the first.
set -eu

out=${1:-hardness-study}
mkdir -p "$out"
if [ -z "${SABOT:-}" ]; then
	SABOT=$(cd "$out" && pwd)/sabot
	(cd "$(dirname "$0")/.." && go build -o "$SABOT" ./cmd/sabot)
fi

sweep() {
	"$SABOT" bench random --as qbf,sdl,scl --timeout 2s --jobs "${JOBS:-2}" "$@"
}

for blocks in 1 2 3 4 5 6 7 8; do
	echo "$blocks blocks"
	sweep --blocks $blocks --size $((4 * blocks)) --density 6 --seeds 9 -o "$out/alternations.jsonl"
done
echo "density"
sweep --blocks 2 --size 24 --density 0.5..6:0.5 --seeds 15 -o "$out/density.jsonl"

"$SABOT" plot scaling "$out/alternations.jsonl" --x blocks --by solver,as --cpu \
	--title "Random QBFs with alternating blocks of 4 variables, density 6" -o "$out/hardness-alternations.svg"
"$SABOT" plot phase "$out/density.jsonl" --cpu \
	--title "Random QBFs with 12 universal and then 12 existential variables" -o "$out/hardness-density.svg"
echo "The charts are in $out."
