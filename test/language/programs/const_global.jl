const N = 3
const TABLE = [10, 20, 30]
last_entry() = TABLE[N]
TABLE[3] = 31
println(last_entry())

# expect: 31
