# shellcheck shell=sh
# The assertions of the scripts in this folder.
fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

same() {
    [ "$1" = "$2" ] || fail "expected '$2', got '$1'"
}

# Each pattern must match the start of a row.
has_rows() {
    file=$1
    shift
    for row; do
        grep -q "^$row," "$file" || fail "$file has no row $row"
    done
}
