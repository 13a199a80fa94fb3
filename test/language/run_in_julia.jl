# Runs each program in a module of its own, and writes NAME.out and NAME.error into the working
# folder. NAME.error holds the kind of error, in the words that jlt starts its messages with.
# The programs share Base, so they may extend it only for types of their own.
include("sandbox.jl")

for path in ARGS
    name = splitext(basename(path))[1]
    output, error = capture(() -> Base.include(publishing, sandbox(), abspath(path)))
    write("$name.out", output)
    write("$name.error", error)
end
