#!/bin/sh
# Runs the build script of a folder of scripts, and copies the folder to $1.
set -eu

# Through env, so that a script with no #! line is read by a shell.
if [ -f build ]; then env ./build; fi
if [ ! -f run ]; then
    echo "there is no file named run" >&2
    exit 1
fi
for file in *; do
    if [ "$file" != "$1" ] && [ "$file" != "$0" ] && [ -e "$file" ]; then cp -RL "./$file" "$1"; fi
done
