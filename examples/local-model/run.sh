#!/usr/bin/env bash
# Serves two real models on loopback, and gates changes on them. See docs/providers.md for what it needs.
# Usage: run.sh [TRIALS]
set -euo pipefail
cd "$(dirname "$0")"
command -v llama-server > /dev/null || { echo "llama-server is not on PATH: see docs/providers.md" >&2; exit 2; }
trials=${1:-1}
models=${MODELS:-.driftgate/models}
stores=$(mktemp -d)
servers=()
trap 'kill "${servers[@]}"; rm -r "$stores"' EXIT

serve() {
  local port=$1 model=$2
  local file=$models/${model#*/}.gguf
  shift 2
  if [ ! -f "$file" ]; then
    mkdir -p "$models"
    python3 to_gguf.py "$model" "$file.part"
    mv "$file.part" "$file"
  fi
  llama-server --model "$file" --port "$port" --threads 1 --parallel 1 --ctx-size 512 --log-disable "$@" &
  servers+=($!)
  curl --silent --fail --retry 60 --retry-delay 1 --retry-all-errors --output /dev/null "http://127.0.0.1:$port/health"
}

# Each check has a store of its own, so that no trial sees another's samples.
# A blocked change is a result here, and any other failure ends the script.
check() {
  echo "== driftgate check $*"
  deno run -A ../../cli.ts check --baseline-target baseline --store "$(mktemp -d "$stores/XXXX")" "$@" || [ $? = 1 ]
}

serve 8471 HuggingFaceTB/SmolLM2-135M-Instruct
serve 8472 sentence-transformers/all-MiniLM-L6-v2 --embeddings

for target in reworded loose off-topic negated; do
  check -c similar.yaml -t "$target"
done
for _ in $(seq "$trials"); do
  check -t unchanged
  check -t broken
done
