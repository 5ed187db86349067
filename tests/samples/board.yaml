# A small board with every sign on it.
format: 1
name: Tiny loop

labyrinth:
  gains:
    - [0, 5]
    - [2, 0]
    - [0, 3]
  entry_row: 1
  then: main.0
  columns:
    - {open: [0, 2], wall_below: 0}
    - open: [0, 1]

tracks:
  main:
    then: main.0
    cells: [
      blank, gain 3, protect, tunnel, spirit death_demon 2, arrow pocket, envelope 2,
      portrait knight, line 9 12, protect, skull, tunnel, black 4, lose_all, arrow pyramid, gain 2,
    ]
  pocket:
    then: main.7
    cells:
      - power ankh
      - power circles
      - power lamp
      - power flame
  pyramid: {then: main.15, cells: [blank, diamond, blank]}
  black_square: {then: black_square.0, cells: [blank, tunnel, blank]}
