# Shifts and truncations of unsigned integers.
function work(n)
    state, total = 0x9e3779b97f4a7c15, UInt32(0)
    for _ in 1:n
        state ⊻= state << 13
        state ⊻= state >> 7
        state ⊻= state << 17
        total += state % UInt16
    end
    return total
end

work(200_000_000)
start = ccall(:clock, Clong, ())
checksum = work(200_000_000)
microseconds = ccall(:clock, Clong, ()) - start
println(checksum, " ", microseconds)
