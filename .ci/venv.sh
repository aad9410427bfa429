# Sourced by the scripts at the top of the repo.

# make_venv FOLDER: makes a venv there with $PYTHON, or else the first Python 3.11+ on PATH, and sets $bin.
make_venv() {
  local python
  for python in ${PYTHON:+"$PYTHON"} python3 python python3.14 python3.13 python3.12 python3.11 ""; do
    if [ -z "$python" ]; then
      echo "graphy needs Python 3.11 or later; put it on PATH, or name it in PYTHON" >&2
      return 2
    fi
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
  done
  bin=$1/bin
  [ -d "$1/Scripts" ] && bin=$1/Scripts
  "$bin/python" -m pip --version >/dev/null 2>&1 && return
  "$python" -m venv "$1" || return
  [ ! -d "$1/Scripts" ] || bin=$1/Scripts
}

pip() {
  "$bin/python" -m pip --quiet --disable-pip-version-check "$@"
}
