#!/bin/sh
# Makes the pictures that come straight from a command. Run it in this folder, with the images extra.
set -e
tiling watch lonpos --record search.gif
tiling solve hexiamonds-4x9 --engine dlx -o hexiamonds.svg
tiling solve soma --engine dlx -o soma.svg
tiling poster scott --aspect 2:1 --cell 4 -o poster.png
tiling slide huarongdao -o huarongdao.gif

cat='#...#...../#####...../#####...../.###.....#/.####....#/.#####...#/.######.##/.########.'
tiling design "$cat" --cut 7 --seed 1 --work 30 -o cat.toml
tiling solve cat.toml -o cat-solved.svg
rm cat.toml
