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
lint '\.pyi?$' ruff check --quiet
lint '\.pyi?$' ruff format --quiet --diff
lint '^(bench|bindings|scripts)/.*\.pyi?$' mypy --no-error-summary
lint '\.(ba)?sh$|^(scripts/archive/bin/.*|moulage|check|package|\.ci/run|bench/run|tests/js/install|tests/(fuzz|python)/run)$' shellcheck -x
lint '\.[cm]?js$' scripts/node_modules/.bin/eslint --config scripts/eslint.config.mjs
lint '^(bench|bindings)/.*\.[cm]?[jt]s$' bash -c 'scripts/node_modules/.bin/tsc --project scripts'
lint '\.cpp$' python scripts/tidy.py

((status == 0)) && echo "The linters found nothing."
exit "$status"
