# compute.jl FILE: reads what math.c wrote, and writes Julia's results to FILE.out.
defined(f, x...) = try f(x...) catch e; e isa DomainError ? oftype(x[1], NaN) : rethrow() end

function functions(out, x, y, n)
    for f in (sin, cos, exp, log)
        write(out, Float64(isinf(x) || f === log && x < 0 ? defined(f, x) : f(x)))
    end
    write(out, Float64(defined(^, x, y)), Float64(x^n))
end

input = reinterpret(Float64, read(ARGS[1]))
open(ARGS[1] * ".out", "w") do out
    for (x, y, n) in Iterators.partition(input, 3)
        functions(out, x, y, reinterpret(Int64, n))
        functions(out, Float32(x), Float32(y), reinterpret(Int64, n))
    end
end
