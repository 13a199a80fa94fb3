# Random sums and matrix products of floats, whose order of additions is open. Each line of output is
# a tuple: a tolerance, and a result whose floats may differ from Julia's by that much.

# `magnitude` is the same call on absolute values, and `unit` the relative error of one operation.
function print_roughly(p, call, magnitude, unit)
    size = evaluate(p, "Float64(maximum($magnitude; init = 0.0))")
    bound = size isa Exception ? NaN : parse(Float64, size)
    print_call(p, "($(isfinite(bound) ? 100 * unit * bound : 0.0), $call)")
end

function summand(p, depth, forms)
    if depth == 0
        return one_in(p, 3) ? pick(p, ["0.3", "1.7", "2", "3", "c", "d", "k", "WEIGHT"]) : "x"
    end
    a, b = summand(p, depth - 1, forms), summand(p, pick(p, 0:depth-1), forms)
    form = pick(p, forms)
    form <= 11 && return "($a $(pick(p, ["+", "-", "*", "*", "/"])) $b)"
    form <= 13 && return "$a^$(pick(p, ["2", "2", "2", "3", "4", "-1", "-2", "0", "1", "k", "1.5"]))"
    form <= 16 && return "$(pick(p, ["sin", "cos", "exp", "log", "sqrt", "sqrt", "abs", "-", "inv", "floor", "Float32", "Float64", "small", "kept", "large"]))($a)"
    form == 17 && return "$(pick(p, ["min", "max", "mod"]))($a, $b)"
    form == 18 && return "($(summand(p, 0, forms)) $(pick(p, ["<", ">"])) $(summand(p, 1, forms)) ? $a : $b)"
    form == 19 && return pick(p, ["(-1)^k", "TABLE[k]", "scale", "(x % 2)", "(x > 2)", "(-1)^round(Int, x)"])
    return "sqrt($a^2 + $b^2)"
end

# The parameter of `f`, and a collection of `n` elements.
function summed(p)
    form = pick(p, -2:11)
    form <= 2 && return "x", "floats(n)"
    form <= 6 && return "x", pick(p, ["1:n", "1:n", "1:3:3n", "n:-1:1"])
    form == 7 && return "x", "[i * 7 % 11 + 1 for i in 1:n]"
    form <= 9 && return "x", "$(pick(p, ["Float32", "Float32", "Any", "Real", "Union{Int64,Float64}"]))[x for x in floats(n)]"
    form == 10 && return "x", "0.1:0.1:n/10"
    return "(x, _)", "[(x, $(pick(p, ["1.0", "(0x01, x, x)", "\"\""]))) for x in floats(n)]"
end

function write_sums(p)
    define(p, """
        const WEIGHT = 0.7
        const TABLE = [0.1, 0.2, 0.3, 0.4]
        scale = 1.1
        floats(n) = [1.6 + sin(i) * 1.5 for i in 1:n]
        small(x) = 3x^2 + 0.1
        @noinline kept(x) = x * 0.7
        large(x) = (x + 1) / (x + 2) / (x + 3) / (x + 4) / (x + 5) / (x + 6) / (x + 7) / (x + 8) * x""")
    element, source = summed(p)
    term = summand(p, pick(p, 1:4), pick(p, [1:12, 1:20, 8:20]))
    if element != "x" && one_in(p, 2)
        term = "x"
    end
    define(p, "total(n, c, d, k) = sum(($element,) -> $term, $source)")
    include_string(p.scope, "terms(n, c, d, k) = map(($element,) -> $term, $source)")
    narrow = evaluate(p, "any(x -> x isa Float32, terms(67, 0.9, -2.3, 3))") == "true"
    for n in (15, 16, 19, 35, 67, 333, 2051)
        arguments = "($n, 0.9, -2.3, 3)"
        print_roughly(p, "total$arguments", "sum(abs, terms$arguments)", eps(narrow ? Float32 : Float64))
    end
end

# Julia hands some of these to BLAS, and has loops of its own for the others.
function write_products(p)
    define(p, """
        function matrix(T, rows, columns)
            a = zeros(T, rows, columns)
            for i in 1:length(a)
                a[i] = T <: Integer ? i % 7 - 3 : sin(i * rows)
            end
            a
        end""")
    for _ in 1:12
        T, S = (pick(p, ["Float64", "Float64", "Float32", "Int64"]) for _ in 1:2)
        i, j, k = one_in(p, 4) ? fill(pick(p, 2:3), 3) : (pick(p, [0:9; 17; 40]) for _ in 1:3)
        right = one_in(p, 3) ? "matrix($S, $j, 1)[:]" : "matrix($S, $j, $k)"
        factors = ["matrix($T, $i, $j)", right]
        while length(factors) < 4 && one_in(p, 2)
            i, columns = one_in(p, 3) ? i : pick(p, 1:9), i
            pushfirst!(factors, "matrix($(pick(p, [T, S])), $i, $columns)")
        end
        while one_in(p, 2)
            number = pick(p, ["0.3", "1.7", "3", "1", "0.0", "0.7f0", "true", "Int8(5)"])
            insert!(factors, pick(p, [1, 1, 2, length(factors) + 1, length(factors) + 1]), number)
        end
        call = join(factors, " * ")
        narrow = contains(call, r"Float32|f0")
        print_roughly(p, call, join(["abs.($factor)" for factor in factors], " * "), eps(narrow ? Float32 : Float64))
    end
end
