# shellcheck shell=sh
# What the checks of the binary tarball and of the Debian packages share. JULIA, CLANG and CC name
# the tools. It leaves the caller in an empty folder, $scratch/work, which is also HOME.
. test/packaging/assert.sh
top=$PWD
command -v bwrap >/dev/null || fail "bubblewrap is missing: run 'make deps'"
[ -x "${JULIA:-}" ] || fail "set JULIA to the path of a julia"
julia=$(realpath "$JULIA")
julia_prefix=${julia%/bin/*}
scratch=$(realpath "$(mktemp -d)")
trap 'chmod -R u+w "$scratch" && rm -rf "$scratch"' EXIT
mkdir "$scratch/work"
cd "$scratch/work" || exit

# usage: sandbox BWRAP-MOUNT... COMMAND...
#
# An ordinary user with a new HOME and no network, who sees what `own` adds to those mounts.
sandbox() {
    bwrap --unshare-user --uid 1000 --gid 1000 --unshare-net --die-with-parent --clearenv \
        --setenv PATH /usr/bin:/bin --setenv HOME "$scratch/work" --setenv TMPDIR "$scratch/work" "$@"
}

# Runs a command on this system, with the sources and the build hidden.
without_sources() {
    sandbox --ro-bind / / --tmpfs "$top" --dev /dev --bind /proc /proc \
        --ro-bind "$julia_prefix" "$julia_prefix" --bind "$scratch" "$scratch" "$@"
}
without_sources test ! -e "$top/Makefile" || fail "cannot hide the sources"

# The functions below take one like without_sources as WHERE.

# usage: records_julia WHERE JLT. It leaves the files that Julia had mapped in julia.maps.
records_julia() {
    cat >square.jl <<'END'
@noinline square(x) = x * x
println(square(7), get(ENV, "LD_LIBRARY_PATH", ""))
write("julia.maps", join(readlines("/proc/self/maps"), "\n"))
END
    same "$("$1" "$2" record --quiet --profile julia.jlt -- "$julia" square.jl)" 49
    "$1" "$2" export --format csv julia.jlt >julia.csv
    has_rows julia.csv 'Main.square(Int64),.*,INFERENCE' 'Main.square(Int64),.*,LLVM_OPT,InstCombinePass'
}

# usage: records_clang WHERE JLT
records_clang() {
    echo 'template <class T> T twice(T x) { return x + x; } int f(int x) { return twice(x); }' >twice.cpp
    "$1" "$2" record --quiet --profile clang.jlt -- "$CLANG" -O2 -c twice.cpp
    "$1" "$2" export --format csv clang.jlt >clang.csv
    has_rows clang.csv '.*twice<int>.*,InstantiateFunction' 'f(int),.*,LLVM_OPT,InstCombinePass'
}

# usage: records_an_expression WHERE PREFIX, by the lines that the manual gives.
records_an_expression() {
    same "$("$1" "$julia" -e '
        push!(LOAD_PATH, joinpath(ARGS[1], "share/jl_timing/julia"))
        using JLTiming
        @noinline cube(x) = x * x * x
        r = @record cube(3)
        print(r.value, " ", any(row -> row.instance == "Main.cube(Int64)", instances(r)))' "$2")" '27 true'
}

# usage: links_a_host PREFIX VARIABLE=VALUE..., with the variables that pkg-config needs.
links_a_host() {
    cp -R "$1/share/doc/jl_timing/examples" .
    chmod -R u+w examples
    shift
    without_sources env "$@" make -s -C examples CC="$CC" CFLAGS='-Wall -Wextra -Werror'
    without_sources env JL_TIMING_CSV=host.csv examples/host >/dev/null
    has_rows host.csv 'square(Int),.*,COMPILE,compile,1'
}
