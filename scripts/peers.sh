#!/bin/sh
# Times sabot beside other QBF solvers, one run at a time, and prints the comparisons of docs/performance.md.
#
# Usage: scripts/peers.sh FOLDER SOLVER...
# A SOLVER is as for sabot bench: depqbf, or 'quabs=./quabs {qcir}'. The results and two charts go in FOLDER, and a
# second run resumes the first. TIMEOUT is the seconds for each run. If QBFS names a folder of QBFs, they are compared on those too.
set -eu

out=${1:?usage: scripts/peers.sh FOLDER SOLVER...}
shift
timeout=${TIMEOUT:-10}
mkdir -p "$out"
. "$(dirname "$0")/program.sh"
find_sabot "$out"
for solver; do
	shift
	set -- "$@" --solver "$solver"
done

# games DEPTH WORD... writes games for sabot, and unrolls them for the peers.
games() {
	depth=$1
	shift
	"$SABOT" generate "$@" --dir "$out/games"
	"$SABOT" generate "$@" --depth "$depth" --format qcir --dir "$out/unrolled"
}

# The depth is 8, or else the least at which the bounded game has the whole game's verdict; the comparison below checks
# that. It is far short of brDepth, and the unrolling is not timed, so the peers get the easier question.
games 8 grid --size 4 --seeds 2
games 8 herd --size 3 --seeds 2
games 8 attack resilience --size 8 --seeds 2
games 8 network --size 100 --seeds 2
games 8 service --size 20 --seeds 2
games 8 repair --size 15 --seeds 2
games 8 escort --size 10 --seeds 2
games 8 duel --size 12 --seed 1
games 23 duel --size 12 --seed 2
games 9 fan-win --size 8
"$SABOT" bench "$out/games" --engine auto --timeout "${timeout}s" -o "$out/games.jsonl"
"$SABOT" bench "$out/unrolled" "$@" --timeout "${timeout}s" -o "$out/games.jsonl"
"$SABOT" plot cactus "$out/games.jsonl" --by solver --title "Generated games" -o "$out/cactus-games.svg"
"$SABOT" plot csv "$out/games.jsonl" | awk -F , -v limit="$timeout" '
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
	{
		game = $column["instance"]; sub(/.*\//, "", game); sub(/\.(json|qcir).*/, "", game); sub(/-depth[0-9]+/, "", game)
		solved = $column["status"] == "solved"
		seconds = solved ? $column["seconds"] : limit
		if ($column["solver"] == "auto") ours[game] = seconds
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

[ -n "${QBFS:-}" ] || exit 0
"$SABOT" bench "$QBFS" --solver sabot "$@" --timeout "${timeout}s" -o "$out/qbf.jsonl"
"$SABOT" plot cactus "$out/qbf.jsonl" --by solver --title "Public QBF instances" -o "$out/cactus-qbf.svg"
"$SABOT" plot csv "$out/qbf.jsonl" | awk -F , '
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
	$column["solver"] != "solve" && $column["status"] == "solved" && !seen[$column["instance"]]++ { solved++ }
	END { print "The peers together solve " solved + 0 }'
solved=0
for file in "$QBFS"/*.gz; do
	"$SABOT" solve "$file" --timeout "${timeout}s" >/dev/null 2>&1 || case $? in 10 | 20) solved=$((solved + 1)) ;; esac
done
echo "On all cores, sabot solves $solved"
