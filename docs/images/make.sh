#!/bin/sh
# Makes the pictures of the README, watching.md and pictures.md. Run it in this folder.
set -e
tiling watch lonpos --record search.gif --frames 90
tiling solve hexiamonds-4x9 --engine dlx -o hexiamonds.svg
tiling solve soma --engine dlx -o soma.svg
tiling poster scott --aspect 2:1 --cell 4 -o poster.png
