#!/usr/bin/env bash
# Runs the cases in tests/memcheck under valgrind, and fails on any memory error. Between them they reach each use of
# `unsafe`.
#
# QuickJS's allocator for small objects would hide a use after free, because it recycles memory that valgrind takes to
# be still in use. So the dev build's library is linked with a QuickJS that does without it.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
out=$target/memcheck
mkdir -p "$out"

build() {
  local crate
  crate=$(cargo metadata --locked --format-version 1 --filter-platform host-tuple |
    grep -o '/[^"]*/rquickjs-sys-[0-9.]*/' | sed -n 1p)
  # QuickJS gives each object a block of its own if it believes that a sanitizer is watching.
  cc -c -O1 -g1 -D_GNU_SOURCE -DNDEBUG -D__SANITIZE_ADDRESS__ "$crate/quickjs/quickjs.c" -o "$out/quickjs.o" &
  cargo build --locked
  wait $!
  ar rcs "$out/libquickjs_memcheck.a" "$out/quickjs.o"
  # The binary's own libraries are linked first, so the linker never looks for the usual QuickJS.
  cargo rustc --locked --bin renderloop -- -L "$out" -l static:+whole-archive=quickjs_memcheck
  mv "$target/debug/renderloop" "$out/renderloop"
  # Puts the usual binary back.
  cargo build --locked
}

# check STATUS ARGS... runs `renderloop ARGS...`, which must end with that status. Each process has a log of its own.
check() {
  local expected=$1 status=0
  shift
  echo "renderloop $*"
  rm -f "$out"/*.log
  valgrind --trace-children=yes --fair-sched=yes --leak-check=no --suppressions="$PWD/valgrind.supp" \
    --error-markers=MEMORY-ERROR --log-file="$out/%p.log" "$out/renderloop" "$@" >"$out/output" 2>&1 || status=$?
  if grep -q MEMORY-ERROR "$out"/*.log || [ "$status" != "$expected" ]; then
    cat "$out/output" "$out"/*.log
    echo "This case must have no memory error, and end with status $expected. It ended with $status." >&2
    exit 1
  fi
}

count_blocks() {
  sed -n 's/,//g; s/.*total heap usage: \([0-9]*\) allocs.*/\1/p' "$out"/*.log
}

build
cd tests/memcheck

check 1 run --memory-limit 16MiB limit.js
if [ "$(count_blocks)" -lt 50000 ]; then
  echo "valgrind does not see the engine's objects one by one" >&2
  exit 1
fi

check 0 run --clock virtual language.cjs
check 0 run --clock virtual --trace "$out/trace.json" contexts.cjs
check 0 run --clock virtual sizes.cjs
check 0 run --clock virtual --trace "$out/trace.json" threads.cjs
check 0 run --clock virtual --host node modules/main.mjs
check 0 run --clock virtual --peers processes --report "$out/report.html" page.html
check 0 run --clock virtual --trace "$out/trace.json" frames.html
# Unlike `run`, a search frees each engine.
check 0 explore --jobs 1 --budget 60s -e 'document.body.innerHTML = "<p id=a>text<iframe></iframe>"; a.remove()'
check 0 explore --check --jobs 1 --budget 120s watch.cjs
check 0 explore --jobs 1 --budget 60s watch-reentry.cjs
# The shell may say "Terminated".
check 143 run system.cjs
