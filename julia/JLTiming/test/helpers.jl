# The tests' own code is not worth optimising, and most of it runs once.
Base.Experimental.@optlevel 0

compiled(r) = String[row.instance for row in compiles(r)]
words(view) = join(split(String(view)), ' ')
has_zone(rows, instance, subsystem) =
    any(row -> row.instance == instance && row.subsystem == subsystem && row.zone != "pipeline", rows)

"Keeps results, and reports none."
struct Collector <: Test.AbstractTestSet
    results::Vector{Any}
end
Collector(::AbstractString) = Collector([])
Test.record(set::Collector, result) = (push!(set.results, result); result)
Test.finish(set::Collector) = set.results
