for x in [1f0, 1f5, 1f6, 1f-4, 1f-5, 1f-45, 3.4028235f38, -0f0, 1f0 / 0, 0f0 / 0]
    println(x, " ", (x,), " ", [x], " ", Any[x], " $x")
end

# expect: 1.0 (1.0f0,) Float32[1.0] Any[1.0f0] 1.0
# expect: 100000.0 (100000.0f0,) Float32[100000.0] Any[100000.0f0] 100000.0
# expect: 1.0e6 (1.0f6,) Float32[1.0f6] Any[1.0f6] 1.0e6
# expect: 0.0001 (0.0001f0,) Float32[0.0001] Any[0.0001f0] 0.0001
# expect: 1.0e-5 (1.0f-5,) Float32[1.0f-5] Any[1.0f-5] 1.0e-5
# expect: 1.0e-45 (1.0f-45,) Float32[1.0f-45] Any[1.0f-45] 1.0e-45
# expect: 3.4028235e38 (3.4028235f38,) Float32[3.4028235f38] Any[3.4028235f38] 3.4028235e38
# expect: -0.0 (-0.0f0,) Float32[-0.0] Any[-0.0f0] -0.0
# expect: Inf (Inf32,) Float32[Inf] Any[Inf32] Inf
# expect: NaN (NaN32,) Float32[NaN] Any[NaN32] NaN
