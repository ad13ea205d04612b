#!/bin/sh
# Written by gavel export. The last lines put each program's sources in NAME/source, and
# make NAME/run of them.
set -eu
cd "$(dirname "$0")"

# place FILE PATH
place() {
    mkdir -p "$(dirname "$2")"
    cp "$1" "$2"
}

# launcher COMMAND FILE writes a run script for a file among the sources.
launcher() {
    # shellcheck disable=SC2016 # the script expands these when it runs
    printf '#!/bin/sh\nexec %s "$(dirname "$0")/source/%s" "$@"\n' "$1" "$2" >../run
    chmod +x ../run
}

# compile NAME LANGUAGE ENTRY SOURCE... FLAG...
compile() (
    cd "$1/source"
    language=$2
    shift 2
    case $language in
    c) cc -O2 -I. -o ../run "$@" -lm ;;
    cpp) c++ -O2 -std=gnu++20 -I. -o ../run "$@" ;;
    rust) rustc -O --edition 2021 --crate-name program -o ../run "$1" ;;
    go)
        scratch=$(mktemp -d)
        trap 'rm -rf "$scratch"' EXIT
        export PATH="$PATH:/usr/local/go/bin" GOCACHE="$scratch/cache" GOPATH="$scratch/path" GOFLAGS='' CGO_ENABLED=0
        if [ -f go.mod ]; then go mod tidy; fi
        go build -ldflags=-s -o ../run "$(dirname "./$1")"/*.go
        ;;
    java)
        javac -encoding UTF-8 -d . "$@"
        # shellcheck disable=SC2016
        printf '#!/bin/sh\nexec java -Xss64m -cp "$(dirname "$0")/source" %s "$@"\n' "$(basename "$1" .java)" >../run
        chmod +x ../run
        ;;
    javascript) launcher node "$1" ;;
    scripts)
        chmod -R +x .
        if [ -f build ]; then ./build; fi
        launcher env run
        ;;
    *) launcher "$language" "$1" ;;
    esac
)
