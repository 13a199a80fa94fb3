Num = Union{Int,Float64}
f(::Num) = "number"
f(_) = "other"
struct Cell
    value::Num
end
Num = String
println(f(1), " ", f("a"), " ", Cell(1.5))

# expect: number other Cell(1.5)
