mutable struct Lazy
    item::Vector{Int}
    Lazy() = new()
end
Lazy().item

# error: 5: UndefRefError
