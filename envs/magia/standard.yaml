# The standard Magia board. The printed rules give no map, so this layout is mazemage's own.
# A cell is named TRACK.INDEX, counted from 0. After a track's last cell comes its `then`.
format: 1
name: standard

labyrinth:
  # Triangles gained on each cell, row by row from the top; 0 is a blank cell.
  gains:
    - [0, 5, 0, 0, 7, 0]
    - [2, 0, 0, 3, 0, 0]
    - [0, 0, 2, 0, 0, 3]
    - [0, 3, 0, 0, 2, 0]
    - [4, 0, 5, 0, 0, 4]
  entry_row: 2      # one step from the start cell leads to this row of column 0
  then: main.0      # where every opening of the last column leads
  # The walls under `walls: visible`, one entry a column: the rows that are open to the right,
  # and the row that has a wall beneath it.
  columns:
    - {open: [0, 3]}
    - {open: [1, 4], wall_below: 2}
    - {open: [0, 4]}
    - {open: [1, 3], wall_below: 1}
    - {open: [0, 4], wall_below: 2}
    - {open: [1, 3]}

tracks:
  main:
    then: main.0
    cells: [
      # 0-15
      blank, gain 2, tunnel, portrait knight, spirit ghost 1, spirit ghost 2, spirit ghost 3, protect,
      arrow ankh, envelope 3, protect, gain 3, gain 7, spirit sorcerer 1, spirit sorcerer 2, spirit sorcerer 3,
      # 16-31
      blank, protect, gain 2, arrow shortcut, portrait princess, black 8, gain 5, spirit death_demon 1,
      spirit death_demon 2, spirit death_demon 3, tunnel, protect, skull, blank, arrow circles, blank,
      # 32-47
      envelope 2, gain 4, portrait monk, gain 3, protect, line 38 44, gain 2, spirit witch 1,
      spirit witch 2, spirit witch 3, protect, lose_all, gain 5, blank, portrait hunter, tunnel,
      # 48-63
      spirit vampire 1, spirit vampire 2, spirit vampire 3, protect, gain 3, gain 7, arrow lamp, envelope 4,
      gain 2, black 10, protect, blank, spirit night_demon 1, spirit night_demon 2, spirit night_demon 3, gain 4,
      # 64-79
      protect, portrait robber, skull, gain 3, line 69 75, blank, spirit dragon 1, spirit dragon 2,
      spirit dragon 3, tunnel, protect, envelope 2, gain 5, arrow flame, gain 2, lose_all,
      # 80-95
      portrait master, gain 4, protect, tunnel, spirit leshy 1, spirit leshy 2, spirit leshy 3, protect,
      gain 3, blank, arrow pyramid, envelope 3, gain 2, blank, black 8, gain 3,
    ]
  # A power lies on three cells of its pocket, and a tunnel a roll or two before each arrow. With one such cell,
  # and tunnels next to the arrows, a game by the printed rules lasts more than twice as long.
  ankh:     {then: main.10, cells: [gain 1, power ankh, envelope 2, power ankh, blank, power ankh]}
  circles:  {then: main.32, cells: [envelope 1, power circles, blank, power circles, gain 2, power circles]}
  lamp:     {then: main.56, cells: [blank, power lamp, lose_all, power lamp, gain 1, power lamp]}
  flame:    {then: main.79, cells: [gain 1, power flame, blank, power flame, black 8, power flame]}
  shortcut: {then: main.45, cells: [blank, black 10, gain 1, skull, blank, envelope 2]}
  pyramid:  {then: main.81, cells: [blank, blank, blank, diamond, blank, blank, blank]}
  black_square:
    then: black_square.0
    cells: [blank, blank, blank, tunnel, blank, blank, tunnel, blank, blank, tunnel, blank, blank]
