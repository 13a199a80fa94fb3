println([true false;true true]*[true,true], [true false;true true]*[true false;true true], [0x01 0xff]*[0x02,0x03], one([1 2;3 4]))

# expect: [1, 2][1 0; 2 1]UInt8[0xff][1 0; 0 1]
