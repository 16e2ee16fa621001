#!/usr/bin/env bash
# scripts/pictures.sh [NAME...]: remakes the pictures in docs/images, or those that are named.
# It uses the programs that ./check has built.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"
use_environment build
use_environment test
programs=$root/build/release/bin
wanted=" $* "
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

is_wanted() { [[ $wanted == "  " || $wanted == *" $1 "* ]]; }

# example NAME SIZE: the picture that examples/NAME.json ends with, at another size.
example() {
  is_wanted "$1" || return 0
  sed -E "/\"path\": \"$1.png\"/s/\"size\": \"[0-9x]+\"/\"size\": \"$2\"/" "$root/examples/$1.json" >"$scratch/$1.json"
  "$programs/moulage" run "$scratch/$1.json" --out-dir "$scratch"
  cp "$scratch/$1.png" "$root/docs/images/$1.png"
}

# screenshot NAME TESTS SHOT: what those tests of Studio's window save as SHOT.
screenshot() {
  is_wanted "$1" || return 0
  MOULAGE_SCREENSHOTS=$scratch xvfb-run --auto-servernum --server-args='-screen 0 2800x1600x24' \
    "$programs/test_studio" --gtest_filter="$2" --gtest_brief=1
  cp "$scratch/$3.png" "$root/docs/images/$1.png"
}

# web_page NAME SHOT: what the test of the npm package's example page saves as SHOT.
web_page() {
  is_wanted "$1" || return 0
  MOULAGE_SCREENSHOTS=$scratch ctest --test-dir "$root/build/release" --tests-regex '^package[.]example$'
  cp "$scratch/$2.png" "$root/docs/images/$1.png"
}

example still-life 1376x774
example harbour 960x540
example cloak 480x540
example goblin 700x560
screenshot studio 'StillLife.*' still-life
screenshot game-ready 'Portrait.*' 'head asset'
web_page web draped
