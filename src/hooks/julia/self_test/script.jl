# What the child runs. answers.c knows what the hooks must see, and finds lines by their comments.
println("self-test")

@noinline inner(x) = x + x
@noinline outer(x) = inner(x) * x
@noinline function dispatches(box)
    return outer(box[1]) # native call
end
println(dispatches(Any[3]))
if length(ARGS) < 5
    dispatches(Any[4])
    outer(Int32(5)) # interpreted call
end

@noinline is_even(n) = n == 0 || is_odd(n - 1)
@noinline is_odd(n) = n != 0 && is_even(n - 1)
@generated width(x) = sizeof(x)
@noinline tagged(::Val{tag}, xs::Vector{<:Real}) where {tag} = width(xs[1])
println(is_even(10) ? tagged(Val(:a), [1.5]) : 0)

answer(::Real) = 1
@noinline asks(x) = answer(x) + x
println(asks(1))
answer(::Int) = 2 # invalidates
println(asks(1))

macro pauses()
    sleep(0.01)
end
macro refuses()
    throw(:refused)
end
@pauses # macro call
try
    eval(:(@refuses))
catch
    println("caught")
end
GC.gc(false)

@noinline keeps(x) = isreal(x) ? x : -x
println(Int(keeps(Int16(7))))
empty!(LOAD_PATH)
push!(LOAD_PATH, pwd())
isempty(ARGS) || Base.compilecache(Base.identify_package("SelfTest"))
using SelfTest
println(Int(keeps(Int16(7))) + SelfTest.cached(SelfTest.started[]))
