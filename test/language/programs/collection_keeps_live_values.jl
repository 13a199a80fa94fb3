function churn(n)
    kept = []
    for i in 1:n
        v = fill(i, 100)
        i % 50000 == 0 && push!(kept, v, i:i+1)
    end
    kept
end
kept = churn(100000)
println(kept[1][100], " ", kept[2], " ", kept[3][1], " ", kept[4])

# expect: 50000 50000:50001 100000 100000:100001
