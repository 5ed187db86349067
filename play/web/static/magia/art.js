// The heroes, spirits, talismans and signs. Each sign follows the look that the rule book gives it.

import { disc, starPath } from "../shared/art.js";

const eyes = (y, apart = 2.4, r = 0.45) => ["ink", disc(12 - apart, y, r) + disc(12 + apart, y, r)];
const glare = (y, colour) => [colour, `M7 ${y}l4 1.8-3 1.4zM17 ${y}l-4 1.8 3 1.4z`];
const face = ["skin", disc(12, 14, 6.3)];
const smile = ["line", "M10.3 17q1.7 1.3 3.4 0"];

export const HEROES = {
  knight: [
    ["red", "M11 6c-1-5 6-6 9-3-3 0-5 1-6 3z"],
    ["steel", "M5 12a7 7 0 0 1 14 0v8l-7 2.5L5 20z"],
    ["ink", "M7.5 12h9v1.5H13V19h-2v-5.5H7.5z"],
  ],
  princess: [
    ["orange", "M3 22c3-5-1-15 9-15s6 10 9 15z"],
    face,
    ["gold", "M6.5 9.5L5.5 2.5l4 3L12 1l2.5 4.5 4-3-1 7z"],
    eyes(13.5),
    smile,
  ],
  monk: [
    ["brown", "M12 1.5c7 3 10 11 9 20.5H3C2 12.5 5 4.5 12 1.5z"],
    ["skin", disc(12, 14, 5.6)],
    ["line", "M8.5 13q1.2 1 2.4 0m2.2 0q1.2 1 2.4 0"],
    smile,
  ],
  hunter: [
    face,
    ["green", "M1.5 12L11 3c4 0 6 3 7 6l4 2.5z"],
    ["red", "M15 9c0-5 3-7.5 7-7.5 0 4-3 7-7 7.5z"],
    eyes(14.3),
    smile,
  ],
  robber: [
    face,
    ["red", "M5.5 11.5c0-10 13-10 13 0l4 2-1-5-3 2.5z"],
    ["ink", "M5.7 12.5h12.6v2.6H5.7z"],
    ["white", disc(9.4, 13.8, 1.4) + disc(14.6, 13.8, 1.4)],
    ["line", "M10 18l4-.6"],
  ],
  master: [
    face,
    ["white", "M5.7 15c4 1.5 8.6 1.5 12.6 0 0 4-3 6.5-6.3 8-3.3-1.5-6.3-4-6.3-8z"],
    ["blue", "M5.5 10C0 5 8 2 13 2.5S24 7 18.5 10z"],
    ["white", disc(9.3, 12.8, 2) + disc(14.7, 12.8, 2)],
    eyes(12.8, 2.7, 0.2),
  ],
};

export const SPIRITS = {
  ghost: [
    ["white", "M4 11a8 9 0 0 1 16 0v11l-4-3-4 3-4-3-4 3z"],
    eyes(10, 3, 1.1),
    ["ink", disc(12, 14.5, 1)],
  ],
  sorcerer: [
    ["skin", disc(12, 14.5, 5)],
    ["steel", "M7 16q5 2 10 0l-5 7.5z"],
    ["blue", "M2 12.5l5-2L12 .8l5 9.7 5 2z"],
    ["gold", starPath(12, 8, 3, 1.3)],
    eyes(14.5, 2.2),
  ],
  death_demon: [
    ["line", "M20.5 23V2"],
    ["white", "M21 2C16 0 10 1 7 4.5c5-1.5 9-1 14 1z"],
    ["#3a3550", "M10 6c6 2 8 9 8 16.5H2C2 15 4 8 10 6z"],
    ["white", "M6 14a4 4 0 0 1 8 0l-2 5H8z"],
    ["ink", disc(8.4, 14.3, 0.7) + disc(11.6, 14.3, 0.7)],
  ],
  witch: [
    ["orange", "M6 12h12l3.5 10h-19z"],
    ["#9ad16b", disc(12, 15.5, 5.3)],
    ["#4b2f6e", "M1 12.5l6-2.5 4-8.5 8 1.5-4 1.5 2 5.5 6 2.5z"],
    eyes(15),
    ["line", "M10 18.3q2 1 4-.5"],
  ],
  vampire: [
    [
      "#4b2f6e",
      "M9 10C7 6 4 5 .8 5.5 2 9 1 12 1 15c2-1.5 3.5-1 4 1.5 2-1.5 3-.5 4 1.5h6c1-2 2-3 4-1.5.5-2.5 2-3 4-1.5 0-3-1-6 .2-9.5C20 5 17 6 15 10z",
    ],
    ["red", "M8 5l2.5 3h3L16 5v10c0 5.5-8 5.5-8 0z"],
    ["white", "M9.3 14.5h5.4l-1 4-1.7-3-1.7 3z"],
    eyes(11.5, 1.8),
  ],
  night_demon: [
    ["gold", "M7 10C2 8 2 4 3.5 1.5 5 5 7 5.5 10 6.5zM17 10c5-2 5-6 3.5-8.5C19 5 17 5.5 14 6.5z"],
    ["night", "M4.5 13a7.5 7.5 0 0 1 15 0c0 5-4 7.5-7.5 9.5C8.5 20.5 4.5 18 4.5 13z"],
    glare(11, "gold"),
  ],
  dragon: [
    ["gold", "M14 6l4-5 .5 6.5L23 6l-2 6 2 3-3 1.5z"],
    ["red", "M1.5 9.5L8 8.5C11 3 20 5 20.5 12l.5 10.5h-9l1-5-9.5-.5 5-3-6.5-.5z"],
    ["gold", disc(12.5, 9.7, 1.7)],
    ["line", "M3.8 11h.4"],
  ],
  leshy: [
    ["line", "M8 8L5 2m1.5 3L2 5m14 3l3-6m-1.5 3H22"],
    ["brown", "M6 7l3 1 3-2.5L15 8l3-1 1 13H5z"],
    ["green", "M4 15.5q8 2 16 0l-1.5 6-3-1.5L12 23l-3.5-3-3 1.5z"],
    ["gold", disc(9.2, 12, 1.6) + disc(14.8, 12, 1.6)],
  ],
};

export const POWERS = {
  ankh: [
    [
      "gold",
      "M10.3 11C4 5 9 1 12 1s8 4 1.7 10H20v3.3h-6.3l.8 8.7h-5l.8-8.7H4V11zM12 8.5c3-3 1.5-4.7 0-4.7S9 5.5 12 8.5z",
    ],
  ],
  circles: [
    ["teal", disc(12, 6.6, 5.2) + disc(6.2, 16.8, 5.2) + disc(17.8, 16.8, 5.2)],
    ["white", disc(12, 6.6, 2.2) + disc(6.2, 16.8, 2.2) + disc(17.8, 16.8, 2.2)],
  ],
  lamp: [
    ["line", "M17 12c7-4 7 5 0 5"],
    ["gold", "M1 9.5l7 2.5h11c0 4-2 6-5 6.5l2 3H8l2-3C6 18 4 14 1 9.5z"],
    ["orange", "M9 12c0-5 8-5 8 0z"],
    ["gold", disc(13, 6.7, 1.3)],
  ],
  flame: [
    ["red", "M12 1c1 5 8 7 8 14a8 7.5 0 0 1-16 0c0-3 1-5 3-7l1.5 3C11 8 9.5 4 12 1z"],
    ["gold", "M12 12c5 5 4 9 0 9s-5-4 0-9z"],
  ],
};

const [RED, BLACK, BLUE, LIGHT_BLUE] = ["#dc2f2f", "#0d0a18", "#1f55d6", "#6fd0fb"];
const triangle = [RED, "M12 1.5L23 21.5H1z"];
const envelope = [
  ["white", "M1 4h22v16H1z"],
  ["#f1dfb4", "M1 4h22l-11 8z"],
];
const ARROW = "M12 1.5l9 10h-5.5v11h-7v-11H3z";

export const SIGNS = {
  gain: [triangle],
  lose_all: [
    triangle,
    [BLACK, "M2.5 5.5l1.3-1.5 18 17.5-1.3 1.5zM21.5 5.5L20.2 4l-18 17.5L3.5 23z"],
  ],
  envelope,
  black: [[BLACK, "M2 2h20v20H2z"]],
  protect: [
    ["#0f8a78", disc(12, 12, 11)],
    ["white", "M5.3 5.5h13.4v4.3h-4.5v9.7H9.8V9.8H5.3z"],
  ],
  skull: [
    ...envelope,
    [BLACK, "M6.5 12.5a5.5 5.5 0 0 1 11 0c0 2-1 3-2.5 3.7v3H9v-3c-1.5-.7-2.5-1.7-2.5-3.7z"],
    ["white", disc(9.6, 12.6, 2) + disc(14.4, 12.6, 2)],
  ],
  power: [
    [RED, "M12 .3L22.5 15.5l-7.5-1v9H9v-9l-7.5 1z"],
    ["white", "M12 5l4.8 7.5H7.2z"],
  ],
  tunnel: [
    ["steel", "M1.5 21.5V12a10.5 10.5 0 0 1 21 0v9.5z"],
    ["#3a2484", "M6.5 21.5V13a5.5 5.5 0 0 1 11 0v8.5z"],
    ["line", "M12 1.5v6M4 5.5l4 3.7m12-3.7l-4 3.7M1.5 14.5h5m11 0h5"],
  ],
  line: [[BLUE, disc(12, 12, 9.5)]],
  arrow: [["#2fa83c", ARROW]],
  pyramid_arrow: [[LIGHT_BLUE, ARROW]],
  diamond: [[RED, "M12 .5L20.5 12 12 23.5 3.5 12z"]],
  start: [
    ["gold", "M6 3h15l-4 5 4 5H6z"],
    ["brown", "M4.5 1.5H7v21H4.5z"],
  ],
  blank: [["#efe3c4", disc(12, 12, 8)]],
};

export const MAGE_TALISMAN = [
  ["gold", starPath(12, 12, 12, 8.6, 12)],
  ["white", disc(12, 12, 7.4)],
  [RED, "M12 6l4.4 6-4.4 6-4.4-6z"],
];
export const BLACK_SQUARE = [
  [BLACK, "M2 2h20v20H2z"],
  ["white", "M7 6h11v12H9v-2.8h6.2V8.8H9.8V11h2.2l-3.6 4-3.9-4H7z"],
];
export const WAITING = [
  ["white", "M6 3h12c0 6-4.5 7-4.5 9s4.5 3 4.5 9H6c0-6 4.5-7 4.5-9S6 9 6 3z"],
  ["gold", "M7.5 21l4.5-5 4.5 5z"],
];

/** The key of a cell's look and name: its sign, but for the start and the arrow to the pyramid. */
export function signKey({ name, sign, to_pyramid }) {
  if (name === "start") return "start";
  return to_pyramid ? "pyramid_arrow" : sign;
}

export function signArt(cell) {
  if (cell.sign === "portrait") return HEROES[cell.words[0]];
  return cell.sign === "spirit" ? SIGNS.black : SIGNS[signKey(cell)];
}
