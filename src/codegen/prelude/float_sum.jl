# ---- The order in which Julia's sum(a) adds up to 1,024 floats.
#
# It adds the first two, and the rest in a loop that LLVM vectorises: each round adds to two or four
# vectors of running sums. Those are added in order, and the result is folded in halves. What is left
# goes through a loop of narrower vectors, if LLVM made one, and then one by one.
#
# This file uses no intrinsics, so that a test can run it as a program for any size of vector.

# The part of the folded vector that comes from the lanes at, at + step, and so on. The rounds end
# at `stop`, and the first lane starts from `total`.
@noinline function __sum_lanes(a::Array{T}, total::T, at, stop, step, lanes, ways) where {T}
    p, q, r, s = total, -zero(T), -zero(T), -zero(T)
    step < lanes && return __sum_lanes(a, total, at, stop, 2step, lanes, ways) +
        __sum_lanes(a, q, at + step, stop, 2step, lanes, ways)
    while at <= stop
        p += a[at]
        ways > 1 && (q += a[at+lanes])
        if ways == 4
            r += a[at+2lanes]
            s += a[at+3lanes]
        end
        at += lanes * ways
    end
    p + q + r + s
end

# For at least two elements, on a CPU whose vectors have that many bytes.
@noinline function __sum_float_block(a::Array{T}, first, last, bytes) where {T}
    total, done = a[first] + a[first+1], first + 1
    lanes, ways = div(bytes, T === Float64 ? 8 : 4), bytes == 16 ? 2 : 4
    count = last - first < 15 ? 0 : last - done - (last - done) % (lanes * ways)
    if count > 0
        total = __sum_lanes(a, total, done + 1, done + count, 1, lanes, ways)
        done += count
    end
    # Only 16 lanes leave enough for a second loop, which has one vector of 8.
    count = lanes < 16 || last - first < 15 ? 0 : last - done - (last - done) % 8
    if count > 0
        total = __sum_lanes(a, total, done + 1, done + count, 1, 8, 1)
        done += count
    end
    for i in done+1:last
        total += a[i]
    end
    total
end
