struct Stack
    items::Vector{Int}
end
import Base: first
first(s::Stack) = s.items[end]
Base.isempty(s::Stack) = length(s.items) == 0
Base.in(x, s::Stack) = x == first(s)
last = 2
println(first(Stack([1, last])), isempty(Stack([])), 1 in Stack([1]))

# expect: 2truetrue
