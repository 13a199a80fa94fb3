# Three nested loops over matrices, with bounds checks.
function multiply!(c, a, b)
    for j in 1:size(b, 2), k in 1:size(a, 2), i in 1:size(a, 1)
        c[i, j] += a[i, k] * b[k, j]
    end
    return c
end

function work(n, rounds)
    a, b, c = zeros(n, n), zeros(n, n), zeros(n, n)
    for j in 1:n, i in 1:n
        a[i, j] = (i + 2j) % 7
        b[i, j] = (3i + j) % 5
    end
    for _ in 1:rounds
        multiply!(c, a, b)
    end
    # The entries are whole numbers, so the order of the sum does not matter.
    return round(Int, sum(c))
end

work(400, 7)
start = ccall(:clock, Clong, ())
checksum = work(400, 7)
microseconds = ccall(:clock, Clong, ()) - start
println(checksum, " ", microseconds)
