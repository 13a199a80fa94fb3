struct Loop
    x::Int
end
Loop(x::Float64) = Loop(x + 1)
Loop(1.0)

# error: 4: StackOverflowError
