#!/bin/sh
# Prints bin/renderloop/start-up.ld for a release binary, from what Callgrind sees a short script run on each host.
set -eu
binary=${1:?usage: tools/start-up-order.sh target/release/renderloop > bin/renderloop/start-up.ld}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

echo 'setTimeout(() => Promise.resolve("hello").then(console.log));' >"$scratch/script.js"
for host in browser node; do
  valgrind -q --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file="$scratch/$host.calls" \
    "$binary" run --host "$host" "$scratch/script.js" >/dev/null
done
nm --defined-only --format=just-symbols "$binary" >"$scratch/symbols"

cat <<'END'
/* Made by tools/start-up-order.sh. It puts the functions that every run needs side by side, so that a start maps few
   pages of the executable. A name that is missing or out of date costs only a little of that gain. */
SECTIONS { .text.start_up : { *(
END
# The hashes and suffixes in a name change from build to build, so they become wildcards.
sed -n "s/^fn=\([^']*\).*/\1/p" "$scratch"/*.calls | grep -Fx -f "$scratch/symbols" |
  sed -E 's/17h[0-9a-f]{16}E.*/17h/; /^_ZN/!s/\..*//; /^_R/s/Cs[0-9A-Za-z]+_/Cs*_/g; s/.*/.text.&* .text.unlikely.&*/' |
  LC_ALL=C sort -u
echo ') } } INSERT BEFORE .text;'
