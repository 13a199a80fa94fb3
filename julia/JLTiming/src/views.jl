# Text, the page and files. Each is one run of jlt.

# What jlt prints, which is laid out for the screen that shows it.
struct Report
    recording::Recording
    arguments::Vector{String}
    width::Int
    text::String
end

function Report(r::Recording, arguments::Vector{String}, width::Int=displaysize(stdout)[2])
    outcome = run_jlt(r, arguments; width)
    caveats = isempty(outcome.err) ? "" : complaint(outcome) * "\n"
    return Report(r, arguments, width, String(chomp(caveats * outcome.out)))
end

Base.String(view::Report) = view.text
Base.show(io::IO, view::Report) = print(io, view.text)

function Base.show(io::IO, ::MIME"text/plain", view::Report)
    width = displaysize(io)[2]
    print(io, width == view.width ? view : Report(view.recording, view.arguments, width))
end

function add_option!(arguments::Vector{String}, name::String, @nospecialize(value))
    value === nothing || push!(arguments, string("--", name, "=", value))
    return arguments
end

"""
    report(r::Recording; by, match, sort, top)

The report that `r` shows, or with `by` one table: `:instance`, `:method`, `:pass`, `:subsystem`,
`:package`, `:invalidation`, `:call_site` or `:statement`. `match` keeps the instances whose name
contains that text, `sort` is `:self`, `:total` or `:count`, and `top` is a number of rows or `:all`.
`String` gives the result's text.
"""
function report(r::Recording; by=nothing, match=nothing, sort=nothing, top=nothing)
    arguments = ["report"]
    add_option!(arguments, "by", by === nothing ? by : replace(string(by), '_' => '-'))
    add_option!(arguments, "match", match)
    add_option!(arguments, "sort", sort)
    return Report(r, add_option!(arguments, "top", top))
end

"""
    why(r::Recording, name; top)

What made Julia compile an instance, and where its time went. `name` is a row of [`instances`](@ref)
or [`compiles`](@ref), a function, or a part of an instance's name, in which `...` stands for any
text. If several instances fit, the error lists them.
"""
why(r::Recording, name::AbstractString; top=nothing) =
    Report(r, push!(add_option!(["why"], "top", top), "--", name))
why(r::Recording, row::NamedTuple; options...) = why(r, row.instance; options...)
why(r::Recording, f::Function; options...) = why(r, string('.', nameof(f), '('); options...)

"""
    precompile_statements(r::Recording; package) -> String

Julia code that precompiles what `r` compiled, costliest first. With `package`, a name or a module,
it has the statements for that package, to `include` at the end of its module. It is empty if `r`
compiled nothing.
"""
function precompile_statements(r::Recording; package=nothing)
    isempty(instances(r)) && return ""
    name = package isa Module ? nameof(package) : package
    return run_jlt(r, add_option!(["export", "--format=precompile"], "package", name)).out
end

const FORMATS = (".jlt" => :profile, ".html" => :html, ".csv" => :csv, ".jl" => :precompile,
                 ".json" => :chrome, ".folded" => :folded, ".pprof" => :pprof, ".sqlite" => :sqlite)

function format_of(path::AbstractString)
    for (extension, format) in FORMATS
        endswith(path, extension) && return format
    end
    return :profile
end

"""
    save(r::Recording, path; format) -> path

Write a profile, which every command of `jlt` reads. A path that ends in `.html`, `.csv`, `.json`,
`.folded`, `.pprof` or `.sqlite` gets that export, and `.jl` the precompile statements. `format`
overrides the ending: it is `:profile`, or a format of `jlt export`.
"""
function save(r::Recording, path::AbstractString; format=format_of(path))
    if Symbol(format) === :profile
        write(path, r.profile)
    else
        run_jlt(r, push!(add_option!(["export"], "format", format), "-o", abspath(path)))
    end
    return path
end

Base.show(io::IO, r::Recording) = print(io, "JLTiming.Recording(", length(r.profile), " bytes)")

function Base.show(io::IO, ::MIME"text/plain", r::Recording)
    get(io, :compact, false)::Bool && return show(io, r)
    print(io, Report(r, ["report"], displaysize(io)[2]))
end

# The sandbox keeps the page's scripts and the notebook's apart.
function Base.show(io::IO, ::MIME"text/html", r::Recording)
    page = run_jlt(r, ["export", "--format=html"]).out
    print(io, "<iframe title=\"JLTiming recording\" sandbox=\"allow-scripts allow-downloads\" ",
          "style=\"width: 100%; height: 80vh; border: 0\" srcdoc=\"",
          replace(page, '&' => "&amp;", '"' => "&quot;", '<' => "&lt;", '>' => "&gt;"), "\"></iframe>")
end
