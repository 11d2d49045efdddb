#!/bin/bash
# Prints the figures of docs/performance.md that need no other solver. It needs hyperfine, and takes about four minutes.
#
# Usage: scripts/figures.sh
# CASES is the folder with games/ and real/.
set -eu
cd "$(dirname "$0")/.."
cases=${CASES:-../shared}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
sabot=$work/sabot
go build -o "$sabot" ./cmd/sabot

# seconds RUNS WORD... prints the median time of a run of sabot, as a process. Each run finds no file called new.
seconds() {
	hyperfine -N -i --prepare "rm -f $work/new" --runs "$1" --export-csv "$work/time.csv" -n sabot "$(printf '%q ' "$sabot" "${@:2}")" >/dev/null 2>&1
	awk -F , 'NR == 2 { printf "%.5f\n", $4 }' "$work/time.csv"
}

# thinking WORD... prints the time of a check, without starting the process and reading the model.
thinking() {
	"$sabot" check --json --quiet "$@" | grep -o '"seconds":[0-9.e-]*' | awk -F : '{ sum += $2 } END { printf "%.4f\n", sum }'
}

total() { awk '{ sum += $1 } END { printf "%.3f\n", sum }'; }

for tier in small medium hard; do
	echo "== The $tier games"
	go run ./scripts/games --sabot "$sabot" --dir "$cases/games" --tiers $tier --memory 2048 >"$work/table" || true
	awk '$1 ~ /json/ { if ($4 > wall) wall = $4; if ($6 > memory) memory = $6 } END { print "at most", wall, "s and", memory, "MiB" }' "$work/table"
	tail -n 2 "$work/table"
	for model in "$cases"/games/$tier/*.json*; do
		check=(check "$model" -f "${model%.json*}.txt" --quiet)
		"$sabot" "${check[@]}" --certificate "$work/proof" >/dev/null 2>&1 || [ $? = 1 ] || continue
		"$sabot" verify "$model" "$work/proof" >/dev/null
		echo "$(seconds 21 "${check[@]}") $(seconds 21 "${check[@]}" --certificate "$work/new") $(seconds 21 verify "$model" "$work/proof")"
	done | awk '{ a += $1; b += $2; c += $3 } END { printf "%d certified: check %.3f s, with a certificate %.3f s, verify %.3f s\n", NR, a, b, c }'
done

echo "== A tiny check"
seconds 300 check testdata/access.dot '<demon 2> G !admin'

echo "== Public graphs: the slowest listed case, and the three that were open"
tail -n +2 "$cases/real/cases.tsv" | while IFS= read -r row; do
	mapfile -t flags < <(cut -f 2 <<<"$row" | xargs -r printf '%s\n')
	seconds 3 check "$cases/real/$(cut -f 1 <<<"$row")" "${flags[@]}" "$(cut -f 3 <<<"$row")"
done | sort -g | tail -n 1
seconds 3 check "$cases/real/Abilene.graphml" --initial Seattle --absent-cost 1 '<angel 1 vs demon 1> G EF @"New York"'
seconds 3 check "$cases/real/Rediris.graphml" --initial Navarra '<demon 1> G (!@Nacional & EF @Madrid)'
seconds 3 check "$cases/real/Geant2012.graphml" --initial UK '<demon 1> F @GR'

for size in 100000 1000000; do
	echo "== A network of $size states: after reading, and in all"
	"$sabot" generate network --size $size -o "$work/network.json"
	"$sabot" info "$work/network.json" | grep '^edges'
	for formula in 'AG EF bad' 'A(!bad U @s7)' '<obstruct 3> G !bad' '<obstruct 6> F bad' '<demon 3> G !bad'; do
		echo "$(thinking "$work/network.json" "$formula") $(seconds 1 check "$work/network.json" "$formula") $formula"
	done
done

echo "== Shared lemmas, on one core: together, and the sum of single checks"
"$sabot" generate resilience --size 30 --seed 2 -o "$work/game.json"
game=("$work/game.json" --jobs 1)
echo "all states: $(thinking "${game[@]}" -f "$work/game.txt" --all-states)" \
	"$(for s in $(seq 0 29); do thinking "${game[@]}" -f "$work/game.txt" --initial "s$s"; done | total)"
for k in $(seq 100); do echo "<angel 2 vs demon 1> G<=$k EF home"; done >"$work/many.txt"
echo "100 formulas: $(thinking "${game[@]}" -f "$work/many.txt")" \
	"$(while read -r formula; do thinking "${game[@]}" "$formula"; done <"$work/many.txt" | total)"

echo "== SL[SG]"
for family in 'shell --size 1400' 'voting --size 100'; do
	# shellcheck disable=SC2086
	"$sabot" generate $family -o "$work/model.ispl"
	echo "$(seconds 3 check "$work/model.ispl") $family"
done
