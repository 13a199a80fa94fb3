v = []
push!(v, 1, v)
println(v)

# expect: Any[1, Any[#= circular reference @-1 =#]]
