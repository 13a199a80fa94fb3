struct Wrap{T}
    inner::T
end
depth(_) = 0
depth(w::Wrap) = 1 + depth(w.inner)
function nest(n)
    x = 0
    for _ in 1:n
        x = Wrap(x)
    end
    return x
end
println(nest(2), " ", depth(nest(25)))

# expect: Wrap{Wrap{Int64}}(Wrap{Int64}(0)) 25
