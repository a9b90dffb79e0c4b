# shellcheck shell=bash
# Sourced by the scripts in hack/: where things live, and how a long step shows progress.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
STATE=$ROOT/.sandbox
PYTHON=$ROOT/.venv/bin/python
PATH=$STATE/tools/bin:$STATE/debian/usr/bin:$PATH:/usr/sbin:/sbin
export ROOT STATE PYTHON PATH

die() {
  echo "error: $*" >&2
  exit 1
}

# ASCII only, since the line is cut by bytes.
latest_line() { tr '\r' '\n' <"$1" | LC_ALL=C tr -d '\200-\377' | grep -vE '^(WARNING|\s*$)' | tail -n 1; }

# step TITLE COMMAND...: runs COMMAND into a log, and shows its latest line every 10 seconds.
step() {
  local title=$1 log began=$SECONDS status worker
  shift
  mkdir -p "$STATE/logs"
  log=$STATE/logs/$(printf %s "$title" | tr -cs '[:alnum:]' - | tr '[:upper:]' '[:lower:]').log
  echo "==> $title"
  : >"$log"
  (
    for ((ticks = 1; ; ticks++)); do
      sleep 0.2
      kill -0 $$ 2>/dev/null || exit 0
      ((ticks % 50)) || printf '    %3d s  %.100s\n' $((SECONDS - began)) "$(latest_line "$log")"
    done
  ) &
  worker=$!
  # Not `|| status=$?`, which would switch errexit off inside a function.
  set +e
  (set -e; "$@") >"$log" 2>&1 </dev/null
  status=$?
  kill "$worker"
  wait "$worker" 2>/dev/null
  set -e
  if ((status)); then
    tail -n 30 "$log" >&2
    die "'$title' failed; its whole output is in $log"
  fi
  echo "    done in $((SECONDS - began)) s"
}

# once STAMP INPUTS TITLE COMMAND...: a step that is repeated only when INPUTS change.
once() {
  local stamp=$1 inputs=$2
  shift 2
  [[ -f $stamp && $(<"$stamp") == "$inputs" ]] && return
  step "$@"
  echo "$inputs" >"$stamp"
}

# retry SECONDS COMMAND...: repeats COMMAND until it succeeds, or fails after SECONDS.
retry() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || { echo "gave up waiting for: $*" >&2; return 1; }
    sleep 0.3
  done
}

# The sandbox's nodes, by number.
MOST_NODES=4
node_name() { (($1 == 1)) && echo sandbox || echo "sandbox-$1"; }
node_folder() { (($1 == 1)) && echo "$STATE/boot" || echo "$STATE/boot/node-$1"; }
