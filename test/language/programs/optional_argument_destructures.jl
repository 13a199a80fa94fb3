struct C
    n::Int
end
Base.iterate(::C, (a,b)=(0,1)) = a > 20 ? nothing : (a, (b,a+b))
for x in C(3)
    print(x)
end
println()

# expect: 011235813
