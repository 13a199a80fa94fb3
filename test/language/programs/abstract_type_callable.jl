abstract type Op end
struct Add <: Op end
struct Scale{T} <: Op
    by::T
end
(::Op)(x) = x
apply(op) = op(2)
println(apply(Add()), apply(Scale(3)))
(s::Scale)(x::Int) = s.by * x
(::Op)(x::Int) = -x
println(apply(Add()), apply(Scale(3)))
Add()(1, 2)

# expect: 22
# expect: -26
# error: 12:1: MethodError: objects of type Add are not callable
