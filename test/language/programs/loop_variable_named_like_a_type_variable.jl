f(x::T) where {T} = [T for T in 1:2]
println(f(1))
function g(x::T) where {T}
    for T in 1:2
    end
end
# expect: [1, 2]
# error: 3:1: syntax: local variable name "T" conflicts with a static parameter
