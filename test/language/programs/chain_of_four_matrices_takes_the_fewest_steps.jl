struct Noted <: Real
    text::String
end
Base.:*(a::Noted, b::Noted) = Noted(a.text == "" || b.text == "" ? "" : "($(a.text)$(b.text))")
Base.:+(a::Noted, b::Noted) = a.text == "" ? b : a
Base.zero(::Type{Noted}) = Noted("")
Base.zero(::Noted) = Noted("")
Base.iszero(a::Noted) = false
function grouping(i, j, k, l, m)
    (fill(Noted("a"), i, j) * fill(Noted("b"), j, k) * fill(Noted("c"), k, l) * fill(Noted("d"), l, m))[1].text
end
println(grouping(4, 4, 4, 4, 4))
println(grouping(1, 5, 5, 5, 5))
println(grouping(5, 5, 5, 5, 1))
println(grouping(2, 9, 9, 1, 9) * grouping(9, 1, 9, 9, 2))

# expect: ((ab)(cd))
# expect: (((ab)c)d)
# expect: (a(b(cd)))
# expect: ((a(bc))d)(a((bc)d))
