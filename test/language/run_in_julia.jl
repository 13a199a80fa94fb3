# Runs each program in a module of its own, and writes NAME.out and NAME.error into the working
# folder. NAME.error holds the kind of error, in the words that jlt starts its messages with.
kind(e::LoadError) = kind(e.error)
kind(e::ErrorException) = first(split(e.msg, [':', ' ']))
kind(e) = string(nameof(typeof(e)))

for path in ARGS
    name = splitext(basename(path))[1]
    error = ""
    open("$name.out", "w") do out
        try
            redirect_stdout(() -> Base.include(Module(), path), out)
        catch e
            error = kind(e)
        end
    end
    write("$name.error", error)
end
