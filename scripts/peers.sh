#!/bin/sh
# Times sabot beside other QBF solvers, one run at a time, and prints the comparisons of docs/performance.md.
#
# Usage: scripts/peers.sh FOLDER SOLVER...
# A SOLVER is as for sabot bench: depqbf, or 'quabs=./quabs {qcir}'. The results and two charts go in FOLDER, and a
# second run resumes the first. CASES is the folder with games/ and qbf/, and TIMEOUT the seconds for each run.
set -eu

out=${1:?usage: scripts/peers.sh FOLDER SOLVER...}
shift
cases=${CASES:-../shared}
timeout=${TIMEOUT:-10}
mkdir -p "$out/unrolled"
if [ -z "${SABOT:-}" ]; then
	SABOT=$(cd "$out" && pwd)/sabot
	(cd "$(dirname "$0")/.." && go build -o "$SABOT" ./cmd/sabot)
fi
for solver; do
	shift
	set -- "$@" --solver "$solver"
done

# Each game is unrolled to the round at which the reference prototype concluded, or on until the bounded game has the
# same verdict. That is far short of brDepth, and the unrolling is not timed, so the peers get the easier question.
awk -F '\t' '$2 == "medium" { sub(/\.json$/, "", $1); print $1, $3, $4 }' "$cases/games/cases.tsv" | while read -r game verdict depth; do
	model=$cases/games/$game.json formula=$cases/games/$game.txt
	while "$SABOT" check "$model" "$(sed -E "s/> ([FG]) /> \\1<=$depth /" "$formula")" --quiet | grep -qv "^$verdict"; do
		depth=$((depth + 1))
	done
	"$SABOT" encode "$model" -f "$formula" --depth "$depth" --quiet -o "$out/unrolled/${game#*/}.qcir"
done
"$SABOT" bench "$cases/games/medium" --engine rounds --timeout "${timeout}s" -o "$out/games.jsonl"
"$SABOT" bench "$out/unrolled" "$@" --timeout "${timeout}s" -o "$out/games.jsonl"
"$SABOT" plot cactus "$out/games.jsonl" --by solver --title "The medium games" -o "$out/cactus-games.svg"
"$SABOT" plot csv "$out/games.jsonl" | awk -F , -v limit="$timeout" '
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
	{
		game = $column["instance"]; sub(/.*\//, "", game); sub(/\.(json|qcir).*/, "", game)
		solved = $column["status"] == "solved"
		seconds = solved ? $column["seconds"] : limit
		if ($column["solver"] == "rounds") ours[game] = seconds
		else if (!(game in best) || seconds < best[game]) best[game] = seconds
		if (solved && game in verdict && verdict[game] != $column["verdict"]) { print "DISAGREEMENT on " game; failed = 1 }
		if (solved) verdict[game] = $column["verdict"]
	}
	END {
		for (game in ours) {
			games++; all += log(best[game] / ours[game])
			if (best[game] < limit) { both++; some += log(best[game] / ours[game]) }
		}
		printf "The best peer over sabot, by geometric mean of %d games, with a time-out as %d s: %.0f\n", games, limit, exp(all / games)
		if (both) printf "On the %d that a peer solves: %.0f\n", both, exp(some / both)
		exit failed
	}'

"$SABOT" bench "$cases/qbf" --solver sabot "$@" --timeout "${timeout}s" -o "$out/qbf.jsonl"
"$SABOT" plot cactus "$out/qbf.jsonl" --by solver --title "Public QBF instances" -o "$out/cactus-qbf.svg"
"$SABOT" plot csv "$out/qbf.jsonl" | awk -F , '
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
	$column["solver"] != "solve" && $column["status"] == "solved" && !seen[$column["instance"]]++ { solved++ }
	END { print "The peers together solve " solved + 0 }'
solved=0
for file in "$cases"/qbf/*.gz; do
	"$SABOT" solve "$file" --timeout "${timeout}s" >/dev/null 2>&1 || case $? in 10 | 20) solved=$((solved + 1)) ;; esac
done
echo "On all cores, sabot solves $solved"
