# Random method tables, called directly, through compiled callers and at run time while they grow.
const HIERARCHY = """
    abstract type Shape end
    abstract type Round <: Shape end
    abstract type Holder{T} end
    struct Disc <: Round end
    struct Square <: Shape end
    struct Box{T} <: Holder{T}
        item::T
    end
    struct Two{A,B} <: Holder{A}
        a::A
        b::B
    end"""

# Values, and types that hold some of them. A table uses two families, so that its methods overlap.
const FAMILIES = [
    (["1", "0x02", "true", "2.5", "1f0"],
     ["Int", "Float64", "Bool", "Integer", "Signed", "Real", "Number", "AbstractFloat"]),
    (["Disc()", "Square()", "nothing", "\"s\""], ["Disc", "Round", "Shape", "Nothing", "String"]),
    (["Box(1)", "Box(2.5)", "Box{Real}(1)", "Two(1, 1)", "Two(1, 2.5)", "1"],
     ["Box", "Box{Int}", "Box{<:Real}", "Box{T}", "Holder", "Holder{Int}", "Holder{T}", "Two{Int}",
      "Two{T,T}", "Two{T,S}", "Holder{<:Integer}"]),
    (["[1]", "[2.5]", "Real[1]", "1:2", "[1 2]", "2.5"],
     ["Vector", "Vector{Int}", "Vector{T}", "Vector{<:Real}", "AbstractVector", "AbstractVector{T}",
      "Matrix{S}"]),
    (["(1, 1)", "(1, 2.5)", "(1,)", "()"],
     ["Tuple", "Tuple{Int,Any}", "Tuple{Real,Real}", "Tuple{T,T}", "Tuple{Any,Float64}", "Tuple{S}"]),
    (["Int", "Float64", "Real", "Val(1)", "Val(2)"],
     ["Type", "Type{Int}", "Type{T}", "Type{<:Integer}", "Val", "Val{1}"]),
]

mentions(text, variable) = contains(text, Regex("\\b$variable\\b"))

function argument_type(p, types)
    form = pick(p, 1:10)
    form <= 2 && return "Any"
    form <= 4 && return pick(p, ["T", "T", "S"])
    form <= 8 && return pick(p, types)
    closed = filter(type -> !mentions(type, "[TS]"), types)
    return "Union{$(some(() -> pick(p, closed), p, 2:3))}"
end

function define_method(p, name, number, types, arity)
    count = one_in(p, 5) ? pick(p, 1:3) : arity
    arguments = ["x$i::$(argument_type(p, types))" for i in 1:count]
    fixed = join(arguments[1:end-1], ", ")
    one_in(p, 5) ? (arguments[end] *= "...") : (fixed = join(arguments, ", "))
    signature = join(arguments, ", ")
    variables = filter(variable -> mentions(signature, variable), ["T", "S"])
    bounded = [v * pick(p, ["", "", "", "<:Real", "<:Integer"]) for v in variables]
    clause = isempty(variables) ? "" : " where {$(join(bounded, ","))}"
    # An empty vararg would leave its variable without a value.
    result = join([string(number); filter(variable -> mentions(fixed, variable), variables)], ", ")
    define(p, "$name($signature)$clause = ($result,)")
end

function write_table(p, name)
    families = [pick(p, FAMILIES), one_in(p, 2) ? FAMILIES[1] : pick(p, FAMILIES)]
    values, types = (vcat(families[1][i], families[2][i]) for i in 1:2)
    arity = pick(p, [1, 2, 2, 3])
    define(p, "via_$name(xs...) = $name(xs...)\nlate_$name(v) = $name(v...)")
    calls = map(1:10) do _
        arguments = some(() -> pick(p, values), p, one_in(p, 5) ? (0:4) : (arity:arity))
        pick(p, ["$name($arguments)", "via_$name($arguments)", "late_$name(Any[$arguments])"])
    end
    for batch in (1:4, 5:7)
        foreach(number -> define_method(p, name, number, types, arity), batch)
        foreach(call -> print_call(p, call), calls)
    end
end

function write_dispatch(p)
    define(p, HIERARCHY)
    foreach(name -> write_table(p, name), ["f", "g"])
end
