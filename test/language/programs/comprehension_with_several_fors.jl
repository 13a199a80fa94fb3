println([(i,j) for i in 1:3 for j in 1:i], [i*j for i in 1:3 if i != 2 for j in 1:3 if j > i], Float64[i for i in 1:2 for j in 1:2 for k in 1:j], [j for i in 1:0 for j in 1:2], [x for v in [[1,2],[3]] for x in v], [x for v in [1 2; 3 4] for x in (v, 0.5)])

# expect: [(1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3)][2, 3][1.0, 1.0, 1.0, 2.0, 2.0, 2.0]Int64[][1, 2, 3]Real[1, 0.5, 3, 0.5, 2, 0.5, 4, 0.5]
