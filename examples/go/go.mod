module examples

go 1.19

require voxcue v0.0.0

replace voxcue => ../../bindings/go
