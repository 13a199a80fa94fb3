abstract type Animal end
struct Cat <: Animal end
legs(::Animal) = 4
total(v) = sum(legs, v)
println(total(Animal[Cat()]))
struct Hen <: Animal end
legs(::Hen) = 2
println(total(Animal[Cat(), Hen()]))

# expect: 4
# expect: 6
