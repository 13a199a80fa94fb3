function mix(h)
    h ⊻= h >>> 33
    h *= 0xff51afd7ed558ccd
    h |= 1
    h <<= 3
    h >>= 1
    h >>>= 1
    h &= 0xffffffffff
    return h
end
println(mix(UInt(42)), " ", mix(-42))

# expect: 935767192390 399522601386
