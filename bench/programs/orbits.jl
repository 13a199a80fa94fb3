# Arithmetic on immutable parametric structs, stored in vectors: five bodies under gravity.
struct Vec3{T}
    x::T
    y::T
    z::T
end

Base.:+(a::Vec3, b::Vec3) = Vec3(a.x + b.x, a.y + b.y, a.z + b.z)
Base.:-(a::Vec3, b::Vec3) = Vec3(a.x - b.x, a.y - b.y, a.z - b.z)
Base.:*(k::Real, a::Vec3) = Vec3(k * a.x, k * a.y, k * a.z)
norm2(a::Vec3) = a.x^2 + a.y^2 + a.z^2

function advance!(places, speeds, dt)
    n = length(places)
    for i in 1:n, j in i+1:n
        gap = places[j] - places[i]
        softened = norm2(gap) + 0.01
        pull = dt / (softened * sqrt(softened)) * gap
        speeds[i] += pull
        speeds[j] -= pull
    end
    for i in 1:n
        places[i] += dt * speeds[i]
    end
end

function work(steps)
    places = [Vec3(1.0i, i^2 % 5 / 2, i % 2 / 4) for i in 1:5]
    speeds = [Vec3(0.0, (i - 3) / 4, 0.0) for i in 1:5]
    for _ in 1:steps
        advance!(places, speeds, 1e-5)
    end
    return sum(norm2, places)
end

work(12_000_000)
start = ccall(:clock, Clong, ())
checksum = work(12_000_000)
microseconds = ccall(:clock, Clong, ()) - start
println(checksum, " ", microseconds)
