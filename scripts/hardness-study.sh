#!/bin/sh
# Measures each way of deciding random QBFs and the games that they reduce to, against size, density and alternations.
# Then it times them on games against depth, with DepQBF if that is installed.
#
# Usage: scripts/hardness-study.sh [FOLDER]
# The results, five charts and a table go in FOLDER (default: hardness-study). A second run resumes the first.
set -eu

out=${1:-hardness-study}
mkdir -p "$out"
. "$(dirname "$0")/program.sh"
find_sabot "$out"

# sweep NAME WORD... adds runs to the results of that name.
sweep() {
	name=$1
	shift
	echo "== $name"
	"$SABOT" bench "$@" --jobs "${JOBS:-2}" -o "$out/$name.jsonl"
}

# chart KIND NAME WORD... draws the results of that name.
chart() {
	kind=$1 name=$2
	shift 2
	"$SABOT" plot "$kind" "$out/$name.jsonl" "$@" -o "$out/hardness-$name.svg"
}

# These charts show counted work, and no run comes near its limit, so they do not depend on the load.
sweep size random --size 8..24:4 --density 2.7 --seeds 7 --as qbf,sdl --engine rounds,qbf,auto --cpu-limit 2m
chart scaling size --y work --title "Random QBFs with two blocks, at density 2.7"

sweep density random --size 16 --density 1..6:0.5 --seeds 15 --as qbf,sdl,scl --engine rounds --cpu-limit 2m
chart phase density --y work --title "Random QBFs with 8 universal and then 8 existential variables"

sweep transition random --size 80 --density 1..4:0.25 --seeds 15 --as qbf,sdl --engine qbf --cpu-limit 2m
chart phase transition --y work --title "Random QBFs with 40 universal and then 40 existential variables"

# Each pair is a number of blocks, and a density at which about half the QBFs with that many are true. A clause has a
# literal from every block, so more blocks make it easier to satisfy, and more clauses are needed.
for point in 2:2.7 3:7 4:9 5:19.5 6:26.3; do
	sweep alternations random --size 18 --blocks "${point%:*}" --density "${point#*:}" --seeds 15 \
		--as qbf,sdl --engine rounds --cpu-limit 2m
done
chart scaling alternations --x blocks --y work --by solver,as \
	--title "Random QBFs of 18 variables, each at its phase transition"

# These are the first three grids in which the demon holds out. A game that is lost early is easy at every depth.
games="grid --size 4 --seed 1,3,4 --depth 2..22:2"
"$SABOT" generate $games --format qcir --dir "$out/unrolled"
sweep depth $games --engine rounds,qbf --cpu-limit 2s
sweep depth "$out/unrolled" --solver sabot --cpu-limit 2s
if command -v depqbf >/dev/null; then
	sweep depth "$out/unrolled" --solver depqbf --cpu-limit 2s
fi
chart scaling depth --title "The sabotage game on 4 by 4 grids, for a bounded number of rounds"
"$SABOT" plot table "$out/depth.jsonl" -o "$out/hardness-depth.md"
echo "The charts are in $out."
