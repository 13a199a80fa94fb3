struct Entry
    key::Tuple{Int8,String}
    data::Vector{Int}
end
entries = [Entry((i, "k$i"), [i]) for i in 1:100]
churn(n) = sum([length(zeros(1000)) for _ in 1:n])
churn(20_000)
println(entries[1], entries[end], sum(e -> e.data[1], entries))

# expect: Entry((1, "k1"), [1])Entry((100, "k100"), [100])5050
