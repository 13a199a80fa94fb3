struct Level
    n::Int
end
make(x) = Level(x)
println(make(2.0))
Level(x::Float64) = Level(round(Int, 10x))
println(make(2.0))

# expect: Level(2)
# expect: Level(20)
