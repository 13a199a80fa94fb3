struct Dry end
Base.iterate(::Dry) = nothing
Base.eltype(::Type{Dry}) = Float64
println(sum(Dry()))

# expect: 0.0
