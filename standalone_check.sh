#!/usr/bin/env bash
# Builds the wheel, installs it in a fresh venv, and runs the linters and the tests against it.
# Arguments go to pytest. Nothing is written into the checkout.
set -euo pipefail
cd "$(dirname "$0")"
source .ci/venv.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH PYTHONDONTWRITEBYTECODE
# Modules are compiled when first imported, into the scratch folder: most of what is installed never is.
export PYTHONPYCACHEPREFIX="$scratch/bytecode"

echo "== build and install"
make_venv "$scratch/venv"
pip install --upgrade pip  # the one that comes with Python takes twice as long to resolve
pip wheel --no-deps --wheel-dir "$scratch/dist" .
wheels=("$scratch"/dist/*.whl)
pip install --no-compile "${wheels[0]}[dev]"
"$bin/python" -c 'import graphy, sys; sys.exit(0 if "site-packages" in graphy.__file__ else "not the wheel")'

echo "== ruff"
"$bin/ruff" format --no-cache --check .
"$bin/ruff" check --no-cache .

echo "== mypy, and graphy's own rules"
"$bin/mypy" --cache-dir "$scratch/mypy" &
mypy=$!
mkdir "$scratch/graphy"
cp -R pyproject.toml engine producers resolvers "$scratch/graphy"
GRAPHY_HOME="$scratch/home" "$bin/graphy" eat "$scratch/graphy" --ring none >/dev/null
GRAPHY_HOME="$scratch/home" "$bin/graphy" check --repo "$scratch/graphy"
wait "$mypy"

echo "== pytest"
HYPOTHESIS_STORAGE_DIRECTORY="$scratch/hypothesis" \
  "$bin/pytest" -q -n auto --maxprocesses 8 --dist worksteal -p no:cacheprovider --basetemp "$scratch/tests" "$@"

echo "GRAPHY_STANDALONE_OK in ${SECONDS}s"
