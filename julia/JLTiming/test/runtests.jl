using JLTiming, Test

include("helpers.jl")

# Before the hooks are attached.
early_leaf(x) = x + 1
early(x) = 2 * early_leaf(x)
early(1)
early_leaf(x::Int) = x + 2

@testset "JLTiming" begin
    include("record.jl")
    include("causes.jl")
    include("views.jl")
    include("assertions.jl")
end
