# shellcheck shell=sh
# usage: needs_beyond_glibc FILE
#
# Prints the soname of each library that an ELF file needs, apart from glibc's own.
needs_beyond_glibc() {
    LC_ALL=C readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]$/\1/p' |
        sed -E '/^(ld-linux.*|lib(c|m|dl|pthread|rt))\.so\./d'
}
