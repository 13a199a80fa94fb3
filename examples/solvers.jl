# Small numerical routines. Each is compiled once for every tuple of argument types that it meets,
# and a function that is passed as an argument counts as a type of its own.
parabola(x) = x * x - 2
cubic(x) = x^3 - 2x - 5

function bisect(f, low, high)
    for _ in 1:60
        middle = (low + high) / 2
        if f(low) * f(middle) <= 0
            high = middle
        else
            low = middle
        end
    end
    return low
end

function trapezoid(f, low, high, steps)
    width = (high - low) / steps
    total = (f(low) + f(high)) / 2
    for i in 1:steps-1
        total += f(low + i * width)
    end
    return total * width
end

function convolve(a, b)
    out = fill(zero(eltype(a)) * zero(eltype(b)), length(a) + length(b) - 1)
    for i in 1:length(a), j in 1:length(b)
        out[i+j-1] += a[i] * b[j]
    end
    return out
end

println("roots:     ", bisect(parabola, 0.0, 2.0), " ", bisect(cubic, 2.0, 3.0))
println("integrals: ", trapezoid(parabola, 0, 3, 1000), " ", trapezoid(cubic, 0.0, 1.0, 1000))
println("products:  ", convolve([1, 1], [1, 2, 1]), " ", convolve([0.5, 0.5], [1, 2, 1]))
