struct Loud <: Number
    value::Int
end
Base.:*(a::Loud, b::Loud) = (print("*"); Loud(a.value * b.value))
for n in 1:5
    println(Loud(2)^n)
end

# expect: *Loud(2)
# expect: *Loud(4)
# expect: ***Loud(8)
# expect: **Loud(16)
# expect: ****Loud(32)
