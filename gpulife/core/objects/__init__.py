"""What cells are: still lifes, oscillators and ships, by apgcode and by name. All of it runs on the host.

identity, pointer, gpu.census     the three questions: this pattern, this spot, this board
  ▼
survey                            clumps the cells by where they go, and asks about each clump
  ▼
catalogue                         answers once for each shape, from cycles, separation and species
  ▼
plane                             steps and groups cells on an endless plane
"""
