# Lets one Julia process run many programs, each as if by `julia file.jl`.
sandbox() = Module(:Sandbox)

# Julia prints a type by an alias that is public in the type's module, as every name of Main is.
function publishing(statement)
    Meta.isexpr(statement, :toplevel) && return Expr(:toplevel, map(publishing, statement.args)...)
    Meta.isexpr(statement, (:const, :(=))) || return statement
    publish(m) = Core.eval(m, Expr(:public, filter(!in(names(m)), names(m; all = true))...))
    Expr(:toplevel, statement, :($invokelatest($publish, @__MODULE__)))
end

# Julia prints no Main before a type, but does before a function, whose name is lower case here.
unqualified(text) = replace(text, r"(?<!typeof\()Main\.Sandbox\.(?=[a-z])" => "Main.", "Main.Sandbox." => "")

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
