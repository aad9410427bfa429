#!/usr/bin/env bash
# usage: bash quickstart.sh [PATH | GIT-URL] [flags of `graphy eat`]
# Installs graphy in .venv, eats a repo (this one by default), and asks it three questions.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source "$here/.ci/venv.sh"

target=$here
case "${1:-}" in
  -h | --help) sed -n '2,3s/^# //p' "$0"; exit ;;
  "" | -*) ;;
  *) target=$1; shift ;;
esac

if [ ! -d "$target" ]; then
  case "$target" in
    *://* | *@*:*) ;;
    *) echo "quickstart: $target is neither a folder nor a git URL" >&2; exit 2 ;;
  esac
  clone=$(mktemp -d)/$(basename "${target%/}" .git)
  echo "== clone into $clone"
  git clone --quiet --depth 1 -- "$target" "$clone"
  target=$clone
fi

echo "== install in $here/.venv"
make_venv "$here/.venv"
pip install --editable "$here"

show() {
  printf '\n$ graphy'
  for word; do
    case "$word" in *" "*) printf ' "%s"' "$word" ;; *) printf ' %s' "$word" ;; esac
  done
  echo
  "$bin/graphy" "$@"
}

cd "$target"
show eat . "$@"
show estate "SELECT origin, kind, count(*) AS definitions FROM nodes GROUP BY ALL ORDER BY ALL"

# The repo's most used definition, and one of its users, preferably in another file.
pair=$("$bin/graphy" estate --format csv --raw "
  SELECT a.src || chr(9) || a.dst FROM adj a JOIN nodes n ON n.id = a.dst JOIN nodes user ON user.id = a.src
  WHERE a.origin = 'own' AND a.edge_type <> 'contains' AND a.src <> a.dst
  ORDER BY n.origin, n.is_test, n.kind NOT IN ('func', 'method'), user.is_test, user.kind = 'module',
           count(*) OVER (PARTITION BY a.dst) DESC, a.file = n.file, a.dst, a.src
  LIMIT 1" | sed 1d | tr -d '"\r')
if [ -n "$pair" ]; then
  IFS=$'\t' read -r user used <<<"$pair"
  show walk "$user" "$used"
  show blast "$used" --limit 8
else
  printf '\nNothing in this repo uses anything else, so there is no walk or blast to show.\n'
fi

printf '\nGo on with:  source %q && cd %q && graphy --help\n' "$bin/activate" "$PWD"
echo "GRAPHY_QUICKSTART_OK in ${SECONDS}s"
