"""Names the objects among some cells, and finds what becomes of a pattern. It all runs on the host.

identity, pointer, guns      answer what a pattern is, what lies at a spot, and whether something is a gun
  ▼
ending                       finds when only ash and escaping ships are left; `fates` puts that in words
  ▼
survey                       clumps the cells by where they go, and asks about each clump
  ▼
catalogue                    answers once for each shape, from cycles, separation and kinds
  ▼
sparse                       steps and groups cells on an endless plane
"""
