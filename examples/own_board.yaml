# A small Magia board. docs/boards.md lists the signs.
name: village

labyrinth:
  gains:
    - [0, 3, 0]
    - [2, 0, 0]
    - [0, 0, 4]
  entry_row: 1
  then: main.0
  columns:
    - {open: [0, 2]}
    - {open: [0, 1], wall_below: 0}
    - {open: [1]}

tracks:
  main:
    then: main.0
    cells: [
      blank, gain 2, tunnel, protect, spirit ghost 2, arrow tower, gain 3, envelope 2,
      protect, tunnel, spirit witch 3, gain 1, arrow pyramid, skull, protect, gain 2,
    ]
  tower: {then: main.8, cells: [power ankh, power circles, black 4, power lamp, power flame]}
  pyramid: {then: main.13, cells: [blank, diamond, blank]}
  black_square: {then: black_square.0, cells: [blank, blank, tunnel, blank, tunnel]}
