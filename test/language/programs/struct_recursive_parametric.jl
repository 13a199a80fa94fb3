struct Cons{T}
    head::T
    tail::Union{Cons{T},Nothing}
end
total(::Nothing) = 0
total(list::Cons) = list.head + total(list.tail)
list = Cons(1.5, Cons(2.0, nothing))
println(total(list), " ", list)

# expect: 3.5 Cons{Float64}(1.5, Cons{Float64}(2.0, nothing))
