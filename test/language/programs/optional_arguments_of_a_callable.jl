struct P
    k
end
(p::P)(x=3) = p.k*x
(::P)(a,b,c=1) = a+b+c
println(P(2)(), P(2)(1,2))

# expect: 64
