# Lets one Julia process run many programs, each as if by `julia file.jl`.
sandbox() = Module(:Sandbox)

# Julia prints the module before a name, unless that is Main.
unqualified(text) = replace(text, "Main.Sandbox." => "")

kind(e::LoadError) = kind(e.error)
kind(e::ErrorException) = String(first(split(e.msg, [':', ' '])))
kind(e) = string(nameof(typeof(e)))

# What `action` prints, and the kind of its error or "".
function capture(@nospecialize(action))
    mktemp() do path, out
        error = ""
        try
            redirect_stdout(() -> invokelatest(action), out)
        catch e
            error = kind(e)
        end
        close(out)
        return unqualified(read(path, String)), error
    end
end
