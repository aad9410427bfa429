#!/usr/bin/env bash
# Builds the wheel, installs it in a fresh venv, and runs the linters and the tests against it.
# Arguments go to pytest. Nothing is written into the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
source .ci/venv.sh

scratch=$(mktemp -d)
trap 'wait; rm -rf "$scratch" </dev/null >/dev/null 2>&1 &' EXIT  # on a busy disk, removing takes minutes
unset PYTHONPATH

# uv [ARGUMENTS]: installs from where pip would, several times faster.
uv() (
  while IFS= read -r setting; do export "${setting%$'\r'}"; done <"$scratch/uv-settings"
  "$bin/uv" --quiet --no-config "$@" --python "$bin/python"
)

check_own_rules() {
  mkdir "$scratch/graphy"
  cp -R pyproject.toml engine producers resolvers "$scratch/graphy"
  GRAPHY_HOME="$scratch/home" "$bin/graphy" eat "$scratch/graphy" --ring none --jobs 1 >/dev/null
  GRAPHY_HOME="$scratch/home" "$bin/graphy" check --repo "$scratch/graphy"
}

echo "== build and install"
make_venv "$scratch/venv"
pip install uv
"$bin/python" .ci/uv_settings.py >"$scratch/uv-settings"
uv build --wheel --out-dir "$scratch/dist" .
wheels=("$scratch"/dist/*.whl)
# The tests of --provision run pip, and the one that comes with Python is slow.
uv pip install --upgrade-package pip pip "${wheels[0]}[dev]"

# Modules are compiled when first imported, into the scratch folder: most of what is installed never is.
unset PYTHONDONTWRITEBYTECODE
export PYTHONPYCACHEPREFIX="$scratch/bytecode"
"$bin/python" -c 'import graphy, sys; sys.exit(0 if "site-packages" in graphy.__file__ else "not the wheel")'

echo "== ruff"
"$bin/ruff" format --no-cache --check .
"$bin/ruff" check --no-cache .

# These two run beside the tests, so that no core is idle.
"$bin/mypy" --cache-dir /dev/null >"$scratch/mypy.log" 2>&1 &
mypy=$!
check_own_rules >"$scratch/rules.log" 2>&1 &
rules=$!

if declare -F before_tests >/dev/null; then before_tests; fi  # .ci/run defines it
echo "== pytest"
status=0
HYPOTHESIS_STORAGE_DIRECTORY="$scratch/hypothesis" \
  "$bin/pytest" -q -n auto --maxprocesses 8 --dist worksteal -p no:cacheprovider --basetemp "$scratch/tests" "$@" ||
  status=$?

echo "== mypy"
wait "$mypy" || status=$?
cat "$scratch/mypy.log"

echo "== graphy's own rules"
wait "$rules" || status=$?
cat "$scratch/rules.log"

[ "$status" = 0 ] || exit "$status"
echo "GRAPHY_STANDALONE_OK in ${SECONDS}s"
