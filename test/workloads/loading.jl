# Mostly loads packages: those of the standard library, so that it runs wherever Julia does.
using Pkg, SparseArrays, LinearAlgebra, Statistics, Dates, Test, REPL, Distributed, LibGit2

println(Dates.year(Date(2000, 1, 1)))
