# A ring of walls round the middle four cells, with one way in.
format: 1
name: Courtyard
walls:
  - [8, 14]
  - [9, 15]
  - [13, 14]
  - [15, 16]
  - [19, 20]
  - [21, 22]
  - [20, 26]
