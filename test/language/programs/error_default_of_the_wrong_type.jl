function f(x::Int, y::Float64=1)
    x
end
f(1)

# error: 1:10: MethodError: no method matching f(::Int64, ::Int64)
