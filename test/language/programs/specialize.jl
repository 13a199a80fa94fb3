# A few methods, each compiled once per tuple of argument types.
square(x) = x * x
fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)

describe(x::Int64) = "integer"
describe(x::Float64) = "float"
describe(x) = "other"

function sumsquares(xs)
    total = zero(eltype(xs))
    for x in xs
        total += square(x)
    end
    return total
end

function collatz(n)
    steps = 0
    while n != 1
        n = n % 2 == 0 ? div(n, 2) : 3n + 1
        steps += 1
    end
    steps
end

function matmul!(c, a, b, n)
    for j in 1:n, k in 1:n, i in 1:n
        c[i + (j - 1) * n] += a[i + (k - 1) * n] * b[k + (j - 1) * n]
    end
    return c
end

println(square(7), " ", square(1.5))
println(fib(25), " ", fib(10.0))
println(describe(1), " ", describe(1.0), " ", describe(true))
println(sumsquares([1, 2, 3]), " ", sumsquares([0.5, 0.25]))
println(collatz(27))
println(sumsquares(matmul!(fill(0, 9), fill(2, 9), fill(3, 9), 3)))
println(sumsquares(matmul!(fill(0.0, 64), fill(0.5, 64), fill(0.25, 64), 8)))

# expect: 49 2.25
# expect: 75025 55.0
# expect: integer float other
# expect: 14 0.3125
# expect: 111
# expect: 2916
# expect: 64.0
