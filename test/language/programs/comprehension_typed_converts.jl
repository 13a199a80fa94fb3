println(Float32[i for i in 1:3], Any[i for i in 1:2], UInt8[2.0i for i in 1:2], Real[i for i in 1:0])

# expect: Float32[1.0, 2.0, 3.0]Any[1, 2]UInt8[0x02, 0x04]Real[]
