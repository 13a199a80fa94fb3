# Strided stores into a vector.
function count_primes(limit)
    composite = fill(false, limit)
    found = 0
    for n in 2:limit
        composite[n] && continue
        found += 1
        for multiple in n*n:n:limit
            composite[multiple] = true
        end
    end
    return found
end

function work(limit, rounds)
    total = 0
    for extra in 1:rounds
        total += count_primes(limit + extra)
    end
    return total
end

work(1_000_000, 100)
start = ccall(:clock, Clong, ())
checksum = work(1_000_000, 100)
microseconds = ccall(:clock, Clong, ()) - start
println(checksum, " ", microseconds)
