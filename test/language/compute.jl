# compute.jl functions|sums FILE: reads what math.c wrote, and writes Julia's results to FILE.out.
defined(f, x...) = try f(x...) catch e; e isa DomainError ? oftype(x[1], NaN) : rethrow() end

function functions(out, x, y, n)
    for f in (sin, cos, exp, log)
        write(out, Float64(isinf(x) || f === log && x < 0 ? defined(f, x) : f(x)))
    end
    write(out, Float64(defined(^, x, y)), Float64(x^n))
end

input = reinterpret(Float64, read(ARGS[2]))
open(ARGS[2] * ".out", "w") do out
    if ARGS[1] == "functions"
        for (x, y, n) in Iterators.partition(input, 3)
            functions(out, x, y, reinterpret(Int64, n))
            functions(out, Float32(x), Float32(y), reinterpret(Int64, n))
        end
    else
        for count in 0:length(input)
            write(out, sum(input[1:count]), Float64(sum(map(Float32, input[1:count]))))
        end
    end
end
