# Random functions over every number type, with structs, tuples, closures, loops and variables that
# change type. Nothing here depends on the CPU: sums are short, and there is no fused multiply-add.
const INTEGERS = [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64]
const FLOATS = ["0.0", "-0.0", "0.1", "0.5", "2.5", "-3.0", "255.0", "1.0e10", "1.0e-7"]

# The names that an expression may read. A closure captures only the `fixed` ones.
struct Scope
    integers::Vector{String}
    numbers::Vector{String}
    fixed::Vector{String}
    functions::Vector{String}
end

captured(s, name) =
    Scope(s.integers ∩ s.fixed, [s.numbers ∩ s.fixed; name], [s.fixed; name], s.functions)

function integer_literal(p)
    one_in(p, 12) && return pick(p, ["true", "false"])
    T = pick(p, INTEGERS)
    n = one_in(p, 3) ? pick(p, [typemin(T), typemax(T), bits(p) % T, -1 % T]) : T(pick(p, 1:9))
    return T <: Unsigned ? repr(n) : T == Int64 ? "($n)" : "$T($n)"
end

function number_literal(p)
    one_in(p, 2) && return integer_literal(p)
    text = one_in(p, 15) ? pick(p, ["Inf", "-Inf", "NaN"]) : pick(p, FLOATS)
    return one_in(p, 2) ? "Float32($text)" : "($text)"
end

function integer(p, s, depth)
    if depth <= 0
        return isempty(s.integers) || one_in(p, 3) ? integer_literal(p) : pick(p, s.integers)
    end
    i() = integer(p, s, depth - pick(p, 1:2))
    form = pick(p, 1:12)
    form <= 4 && return "($(i()) $(pick(p, ["+", "-", "*", "&", "|", "⊻"])) $(i()))"
    form == 5 && return "($(i()) $(pick(p, ["<<", ">>", ">>>"])) $(one_in(p, 3) ? i() : pick(p, -9:66)))"
    form == 6 && return "$(pick(p, ["div", "rem", "mod", "min", "max"]))($(i()), $(i()))"
    form == 7 && return "$(pick(p, ["-", "~", "abs"]))($(i()))"
    form == 8 && return "($(i()) % $(pick(p, INTEGERS)))"
    form == 9 && return "($(i()))^$(pick(p, 0:5))"
    form == 10 && return "($(condition(p, s, depth - 1)) ? $(i()) : $(i()))"
    form == 11 && return condition(p, s, depth - 1)
    one_in(p, 2) && return "$(pick(p, INTEGERS))($(i()))"
    return "$(pick(p, ["round", "floor"]))($(pick(p, INTEGERS)), $(number(p, s, 0)))"
end

function condition(p, s, depth)
    n() = number(p, s, depth - 1)
    c() = condition(p, s, depth - 1)
    compare() = pick(p, ["<", "<=", "==", "!=", ">", ">="])
    form = pick(p, depth > 0 ? (1:8) : (1:4))
    form <= 3 && return "($(n()) $(compare()) $(n()))"
    form == 4 && return "($(n()) isa $(pick(p, ["Signed", "Unsigned", "Integer", "Float32"])))"
    form == 5 && return "($(n()) $(compare()) $(n()) $(compare()) $(n()))"
    form == 6 && return "($(integer(p, s, 0)) === $(integer(p, s, depth - 1)))"
    form == 7 && return "($(c()) $(pick(p, ["&&", "||"])) $(c()))"
    return "(!$(c()))"
end

function closure(p, s, depth)
    name = "x$(length(s.fixed))"
    return "($name -> $(number(p, captured(s, name), depth)))"
end

function number(p, s, depth)
    if depth <= 0
        return one_in(p, 3) ? number_literal(p) : pick(p, [s.numbers; s.integers])
    end
    n() = number(p, s, depth - pick(p, 1:2))
    form = pick(p, 1:18)
    form <= 3 && return "($(n()) $(pick(p, ["+", "-", "*", "/"])) $(n()))"
    form == 4 && return "$(pick(p, ["div", "rem", "mod", "min", "max"]))($(n()), $(n()))"
    form == 5 && return "$(pick(p, ["-", "abs", "floor", "round", "Float32", "Float64"]))($(n()))"
    form == 6 && return one_in(p, 2) ? "sqrt(abs($(n())))" : "($(n()))^2"
    form == 7 && return "($(condition(p, s, depth - 1)) ? $(n()) : $(n()))"
    form == 8 && return "($(n()), $(n()), $(n()))[$(pick(p, ["1", "end", "mod(k, 3) + 1"]))]"
    form == 9 && return "$(pick(p, ["Two", "Loose"]))($(n()), $(n())).$(pick(p, ["a", "b"]))"
    form == 10 && return "$(closure(p, s, depth - 1))($(n()))"
    form == 11 && return "sum($(pick(p, ["", "Any", "Real"]))[$(some(n, p, 1:3))])"
    form == 12 && return "+(map($(closure(p, s, depth - 1)), ($(some(n, p, 1:3)),))...)"
    form <= 15 && !isempty(s.functions) && return "$(pick(p, s.functions))($(n()), $(integer(p, s, 0)))"
    return integer(p, s, depth)
end

function statement(p, s, depth)
    n() = number(p, s, 2)
    inner(s) = replace(statement(p, s, depth - 1), r"^"m => "    ")
    form = pick(p, depth > 0 ? (1:9) : (1:5))
    form == 1 && return "u = $(n())"
    form == 2 && return "u $(pick(p, ["+", "-", "*"]))= $(n())"
    form == 3 && return "m $(pick(p, ["+", "*", "⊻", "|"]))= $(integer(p, s, 2))"
    form == 4 && return "u, cell.a = $(n()), u"
    form == 5 && return "cell.b += $(n())"
    form == 6 && return "if $(condition(p, s, 1))\n$(inner(s))\nelse\n$(inner(s))\nend"
    form == 7 && return "$(condition(p, s, 1)) && return $(n())"
    item = "i$depth"
    items = form == 8 ? pick(p, ["1:3", "5:-2:0", "0x01:0x02", "1:mod(k, 3)"]) :
            "($(some(() -> integer(p, s, 0), p, 1:3)),)"
    body = Scope([s.integers; item], s.numbers, [s.fixed; item], s.functions)
    leave = "$(condition(p, body, 0)) && $(pick(p, ["break", "continue"]))"
    return "for $item in $items\n$(inner(body))\n    $leave\n$(inner(body))\nend"
end

# A function calls only those before it, so every program ends.
function define_function(p, index, first_type = "")
    callees = ["f$i" for i in 1:index-1]
    start = Scope(["k"], ["a"], ["a", "k"], callees)
    s = Scope(["k", "m"], ["a", "u", "cell.a", "cell.b"], ["a", "k"], callees)
    lines = ["u, m, cell = $(number(p, start, 1)), k, Loose(a, 0)"
             [statement(p, s, 2) for _ in 1:pick(p, 0:2)]
             "return $(number(p, s, 2))"]
    annotation = pick(p, ["", "", "@noinline ", "@inline "])
    argument = one_in(p, 6) ? "@nospecialize(a$first_type)" : "a$first_type"
    body = replace(join(lines, "\n"), r"^"m => "    ")
    define(p, "$(annotation)function f$index($argument, k)\n$body\nend")
end

function write_arithmetic(p)
    define(p, """
        struct Two{A,B}
            a::A
            b::B
        end
        mutable struct Loose
            a
            b::$(pick(p, ["Float64", "Float32", "Real"]))
        end
        typed(x) = (x, typeof(x))""")
    foreach(index -> define_function(p, index), 1:3)
    calls = ["typed(f$(pick(p, 1:3))($(number_literal(p)), $(integer_literal(p))))" for _ in 1:6]
    push!(calls, "[f$(pick(p, 1:3))(a, 2) for a in Any[$(some(() -> number_literal(p), p, 1:3))]]")
    foreach(call -> print_call(p, call), calls)
    define_function(p, pick(p, 1:2), pick(p, ["", "::Integer", "::AbstractFloat"]))
    foreach(call -> print_call(p, call), calls)

    for index in 1:4
        define(p, "e$index(a, k) = $(number(p, Scope(["k"], ["a"], ["a", "k"], []), 3))")
        for _ in 1:2
            print_call(p, "typed(e$index($(number_literal(p)), $(integer_literal(p))))")
        end
    end
end
