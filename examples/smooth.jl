# Smooths a signal with every window width up to 40. It takes seconds, and nearly all of that is
# compile time. docs/julia.md finds the cause.
window(signal, i, ::Val{N}) where {N} = ntuple(k -> signal[i+k-1], Val(N))

function smooth(signal, width::Val{N}) where {N}
    [sum(window(signal, i, width)) / N for i in 1:length(signal)-N+1]
end

signal = [Float64(i % 17) for i in 1:1000]
println(sum(maximum(smooth(signal, Val(n))) for n in 1:40))
