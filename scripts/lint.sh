#!/usr/bin/env bash
# Runs each linter on the files that it understands: those given, or all. ./check lint sets it up.
set -uo pipefail

if (($# > 0)); then
  files=("$@")
else
  mapfile -t files < <(git ls-files --cached --others --exclude-standard)
fi
status=0

# lint PATTERN COMMAND...: runs the command on the files whose paths match.
lint() {
  local pattern=$1
  shift
  printf '%s\n' "${files[@]}" | { grep -E "$pattern" || true; } | xargs -r -d '\n' "$@" || status=1
}

lint '\.(cpp|h)$' clang-format --dry-run --Werror
lint '\.py$' ruff check --quiet
lint '\.py$' ruff format --quiet --diff
lint '^(bench|scripts)/.*\.py$' mypy --strict --no-error-summary
lint '\.sh$|^(moulage|check|package|\.ci/run)$' shellcheck --external-sources
lint '^(src|apps|tests|bench)/.*\.cpp$' -n 1 -P "$(nproc)" \
  clang-tidy -p build/release --quiet --extra-arg=-w --extra-arg=-fno-caret-diagnostics \
  --extra-arg=-DHWY_COMPILE_ONLY_STATIC --extra-arg="--sysroot=$(echo "$MOULAGE_DEPS"/build/*/sysroot)"

((status == 0)) && echo "The linters found nothing."
exit "$status"
