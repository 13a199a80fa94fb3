# Lets one Julia process run many programs, each as if by `julia file.jl`.
sandbox() = Module(:Sandbox)

kind(e::LoadError) = kind(e.error)
kind(e::ErrorException) = String(first(split(e.msg, [':', ' '])))
kind(e) = string(nameof(typeof(e)))

# What `action` prints, and the kind of its error or "". Julia qualifies the names of any module
# but Main, so the sandbox's name is taken out.
function capture(@nospecialize(action))
    mktemp() do path, out
        error = ""
        try
            redirect_stdout(() -> invokelatest(action), out)
        catch e
            error = kind(e)
        end
        close(out)
        return replace(read(path, String), "Main.Sandbox." => ""), error
    end
end
