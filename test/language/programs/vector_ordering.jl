struct Job
    rank::Int
    name::String
end
Base.isless(a::Job, b::Job) = a.rank < b.rank
println([1, 2] < [1, 3], [1, 2] < [1], 1:2 <= [1, 2], max([[1]], [[1], [0]]), isless([-0.0], [0.0]))
println(isless((Job(1, "a"), 1), (Job(1, "b"), 2)), isless((Job(1, "a"), 1), (Job(1, "a"), 2)))

# expect: truefalsetrue[[1], [0]]true
# expect: falsetrue
