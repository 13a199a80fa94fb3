f(x) = "any"
f(x::Real) = "real"
f(x::Integer) = "integer"
f(x::Bool) = "bool"
f(x::Union{String,Nothing}) = "union"
for x in Any[true, 1, 1.0, "s", nothing, [1]]
    println(f(x))
end

# expect: bool
# expect: integer
# expect: real
# expect: union
# expect: union
# expect: any
