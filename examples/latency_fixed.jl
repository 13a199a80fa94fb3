# latency.jl with the modulus in a field, not in the type. All candidates now share one type, so
# each method is compiled once.

# An integer modulo `modulus`.
struct Mod
    value::Int
    modulus::Int
    Mod(value, modulus) = new(mod(value, modulus), modulus)
end

Base.:+(x::Mod, y::Mod) = Mod(x.value + y.value, x.modulus)
Base.:*(x::Mod, y::Mod) = Mod(x.value * y.value, x.modulus)
Base.zero(x::Mod) = Mod(0, x.modulus)
Base.one(x::Mod) = Mod(1, x.modulus)

# The matrix [a b; b c].
struct Symmetric{T}
    a::T
    b::T
    c::T
end

# Powers of one matrix commute, so their product is symmetric too.
function Base.:*(x::Symmetric, y::Symmetric)
    return Symmetric(x.a * y.a + x.b * y.b, x.a * y.b + x.b * y.c, x.b * y.b + x.c * y.c)
end

Base.one(x::Symmetric) = Symmetric(one(x.a), zero(x.a), one(x.a))

function power(x, exponent)
    result = one(x)
    while exponent > 0
        if exponent % 2 == 1
            result *= x
        end
        x *= x
        exponent >>= 1
    end
    return result
end

fibonacci(k, unit) = power(Symmetric(unit, unit, zero(unit)), k).b

# A prime n other than 5 divides the Fibonacci number either before or after the nth.
function passes(n)
    k = n % 5 == 1 || n % 5 == 4 ? n - 1 : n + 1
    return fibonacci(k, Mod(1, n)).value == 0
end

function is_prime(n)
    for d in 2:floor(Int, sqrt(n))
        n % d == 0 && return false
    end
    return true
end

function search(candidates)
    primes, impostors = Int[], Int[]
    for n in candidates
        if n % 5 != 0 && passes(n)
            push!(is_prime(n) ? primes : impostors, n)
        end
    end
    println("primes:       ", primes)
    println("pseudoprimes: ", impostors)
end

search(281:2:399)
