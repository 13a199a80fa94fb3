top = 0xffffffffffffffff
println(-1 < top, " ", -1 == top, " ", Int8(-1) == 0xff, " ", Int32(-1) < UInt32(0))
println(top == 1.8446744073709552e19, " ", top < 1.8446744073709552e19, " ", 16777217 > 16777216f0)

# expect: true false false true
# expect: false true true
