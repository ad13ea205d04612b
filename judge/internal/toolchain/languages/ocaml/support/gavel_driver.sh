#!/bin/sh
# Runs a compiler's command on the folder's modules, each after those that it uses.
set -e
ocamldep=$1
shift
modules=$(find . -maxdepth 1 \( -name '*.ml' -o -name '*.mli' \) -exec "$ocamldep" -sort {} +)
# shellcheck disable=SC2086 # A module's name has no spaces.
exec "$@" $modules
