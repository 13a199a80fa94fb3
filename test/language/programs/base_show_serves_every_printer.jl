struct Money
    cents::Int
end
mutable struct Wallet
    held
end
Base.show(io::IO, m::Money) = print(io, m.cents ÷ 100, ".", m.cents % 100)
m = Money(1234)
println(m, " $m ", [m], (m,), Wallet(m), length(string(m)))
w = Wallet(0)
w.held = w
println(w)
Base.show(io::IO, w::Wallet) = (print(io, "holds "); show(io, w.held); println(io))
print(Wallet(Wallet("a")))

# expect: 12.34 12.34 Money[12.34](12.34,)Wallet(12.34)5
# expect: Wallet(Wallet(#= circular reference @-1 =#))
# expect: holds holds "a"
# expect:
