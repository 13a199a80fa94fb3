const samples = Any[true, Int8(1), 0x01, Int16(1), 0x0001, Int32(1), UInt32(1), 1, UInt(1), 1f0, 1.0]
for a in samples
    for b in samples
        print(typeof(a + b), ";")
    end
    println()
end

# expect: Int64;Int8;UInt8;Int16;UInt16;Int32;UInt32;Int64;UInt64;Float32;Float64;
# expect: Int8;Int8;UInt8;Int16;UInt16;Int32;UInt32;Int64;UInt64;Float32;Float64;
# expect: UInt8;UInt8;UInt8;Int16;UInt16;Int32;UInt32;Int64;UInt64;Float32;Float64;
# expect: Int16;Int16;Int16;Int16;UInt16;Int32;UInt32;Int64;UInt64;Float32;Float64;
# expect: UInt16;UInt16;UInt16;UInt16;UInt16;Int32;UInt32;Int64;UInt64;Float32;Float64;
# expect: Int32;Int32;Int32;Int32;Int32;Int32;UInt32;Int64;UInt64;Float32;Float64;
# expect: UInt32;UInt32;UInt32;UInt32;UInt32;UInt32;UInt32;Int64;UInt64;Float32;Float64;
# expect: Int64;Int64;Int64;Int64;Int64;Int64;Int64;Int64;UInt64;Float32;Float64;
# expect: UInt64;UInt64;UInt64;UInt64;UInt64;UInt64;UInt64;UInt64;UInt64;Float32;Float64;
# expect: Float32;Float32;Float32;Float32;Float32;Float32;Float32;Float32;Float32;Float32;Float64;
# expect: Float64;Float64;Float64;Float64;Float64;Float64;Float64;Float64;Float64;Float64;Float64;
