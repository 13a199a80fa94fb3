struct Bag end
size(::Bag) = 0
println(size(Bag()), " ", Base.size([1, 2]))

# expect: 0 (2,)
