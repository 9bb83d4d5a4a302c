module voxcue

go 1.19
