a ⋅ b = sum(map(*, a, b))
±(a,b) = (a-b, a+b)
⊗(a,b)=a*b
function ⊕(a,b)
    a+b
end
println([1,2]⋅[3,4]+1, 1±2*3, 1 ⊕ 2 ⊗ 3, map(⊕,[1],[2]), ⊕)
±(a) = (a,-a)
println(±3, [1 ±2], [1 ± 2])

# expect: 12(-5, 7)7[3]⊕
# expect: (3, -3)Any[1 (2, -2)][(-1, 3)]
