struct Größe
    α₁::Float64
end
Δ(x′, 数) = x′.α₁ ≤ 数 ≠ 3
println(Δ(Größe(1), 2), " ", Größe(2))

# expect: true Größe(2.0)
