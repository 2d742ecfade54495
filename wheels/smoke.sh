#!/usr/bin/env bash
# Plays a game with each of the three main commands. Usage: smoke.sh [PATH/TO/bomber]
set -euo pipefail
bomber=${1:-bomber}
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

expect() {
    local pattern=$1 output
    shift
    output=$("$@")
    grep -q "$pattern" <<<"$output" || { echo "$*: no '$pattern' in: $output" >&2; exit 1; }
}

expect '"reason":"last_alive"' "$bomber" serve-tcp --players simple,idle --size 9x9 --seed 1 \
    --games 1 --replay game.jsonl --json
expect 'every state matches' "$bomber" verify game.jsonl
expect '"winner":1' "$bomber" dispatch --example u3t --json
expect '^bestmove [1-9][1-9]' "$bomber" u3tp <<<$'u3tp\nsetconstraint -node count 9999\ngo'
expect '"wins":2' "$bomber" match u3t search random --games 2 --nodes 999 --workers 2 --json
expect 'bomber dispatch' "$bomber" new bomberman --language python starter
echo "smoke test passed: $bomber"
