# Rows of jlt's SQL tables as named tuples. What a recording does not say is `missing`.

const Maybe{T} = Union{Missing,T}

const Instance = @NamedTuple begin
    instance::String
    method::String
    file::Maybe{String}
    line::Maybe{Int}
    package::Maybe{String}
    self_ns::Int
end

const Compile = @NamedTuple begin
    instance::String
    method::String
    file::Maybe{String}
    line::Maybe{Int}
    run::Int
    thread::Int
    start_ns::Int
    duration_ns::Maybe{Int}
    reason::Maybe{String}
    detail::Maybe{String}
    triggered_by::Maybe{String}
    call_file::Maybe{String}
    call_line::Maybe{Int}
    ir_before::Maybe{Int}
    ir_after::Maybe{Int}
    package::Maybe{String}
end

const Timing = @NamedTuple begin
    instance::String
    method::String
    file::Maybe{String}
    line::Maybe{Int}
    package::Maybe{String}
    subsystem::String
    zone::String
    count::Int
    total_ns::Int
    self_ns::Int
    min_ns::Maybe{Int}
    max_ns::Maybe{Int}
    p50_ns::Maybe{Int}
    p90_ns::Maybe{Int}
    p99_ns::Maybe{Int}
end

# All fields of a CSV whose lines each end with a line break, in one list.
function csv_fields(text::String)
    fields, field, quoted, previous = String[], UInt8[], false, 0x00
    for byte in codeunits(text)
        if byte == UInt8('"')
            !quoted && previous == byte && push!(field, byte)
            quoted = !quoted
        elseif !quoted && (byte == UInt8(',') || byte == UInt8('\n'))
            push!(fields, String(field)) # which empties it
        else
            push!(field, byte)
        end
        previous = byte
    end
    return fields
end

field_value(@nospecialize(type::Type), text::String) =
    isempty(text) && Missing <: type ? missing : Int <: type ? parse(Int, text) : text

# `rest` is the query after its columns.
function rows(::Type{Row}, r::Recording, rest::String) where {Row}
    names, types = fieldnames(Row), collect(Type, fieldtypes(Row))
    query = "SELECT $(join(names, ", ")) $rest"
    fields = csv_fields(data_from_jlt(r, ["query", "--format=csv", query]))
    result = Row[]
    for before in length(names):length(names):length(fields)-1
        values = Any[field_value(types[i], fields[before+i]) for i in eachindex(types)]
        # The constructor would be compiled anew for each pattern of missing fields.
        push!(result, ccall(:jl_new_structv, Any, (Any, Ptr{Any}, UInt32), Row, values, length(values)))
    end
    return result
end

"""
    instances(r::Recording) -> Vector{<:NamedTuple}

A row for each method instance that Julia inferred or compiled, costliest first: `instance`,
`method`, `file`, `line`, `package`, and `self_ns`, its time without its callees'.
"""
Base.instances(r::Recording) = rows(Instance, r, """
    FROM (SELECT instance, method, file, line, package, sum(self_ns) AS self_ns FROM timings
          WHERE subsystem <> 'WAITING' AND instance NOT LIKE '[%' AND instance <> ''
          GROUP BY instance, method, file, line)
    ORDER BY self_ns DESC, instance""")

"""
    compiles(r::Recording) -> Vector{<:NamedTuple}

A row for each compile to machine code, in order: the SQL table `compiles`. Its columns include
`instance`, `duration_ns`, `reason`, `detail`, `triggered_by`, `call_file` and `call_line`.
"""
compiles(r::Recording) = rows(Compile, r, "FROM compiles ORDER BY start_ns")

"""
    timings(r::Recording) -> Vector{<:NamedTuple}

A row for each subject and zone, such as one instance in one LLVM pass, costliest first: the SQL
table `timings`. Add up `self_ns`, and leave out the subsystem `WAITING`, which is not work.
"""
timings(r::Recording) = rows(Timing, r, "FROM timings ORDER BY self_ns DESC, instance, zone")
