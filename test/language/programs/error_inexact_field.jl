mutable struct Byte
    x::UInt8
end
b = Byte(255)
b.x += 1

# error: 5: InexactError
