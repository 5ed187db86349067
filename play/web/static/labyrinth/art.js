import { disc, starPath } from "../shared/art.js";
import { range } from "../shared/dom.js";

const petals = range(5).map((petal) => {
  const angle = (2 * Math.PI * petal) / 5;
  return ["pink", disc(12 + 6 * Math.sin(angle), 12.5 - 6 * Math.cos(angle), 4.2)];
});

export const SYMBOLS = {
  star: [["gold", starPath(12, 13, 11, 4.8)]],
  moon: [["sky", "M14 2a10 10 0 1 0 8 13.5A8 8 0 0 1 14 2z"]],
  key: [
    ["orange", "M10 12l9 10 3.5-3-2-2-1.5 1-1.2-1.3 1.3-1.2-2-2-1.5 1.2L12.5 10z"],
    ["orange", disc(8, 7.5, 5.8)],
    ["white", disc(7, 6.5, 2)],
  ],
  crown: [
    ["gold", "M4 20L2 6l6 5 4-8 4 8 6-5-2 14z"],
    ["red", "M3.6 17h16.8L20 20.5H4z"],
    ["white", disc(12, 12.5, 1.5)],
  ],
  heart: [["red", "M12 21.5C-5 10 6-2 12 7c6-9 17 3 0 14.5z"]],
  gem: [
    ["teal", "M6.5 3.5h11L22.5 9 12 21.5 1.5 9z"],
    ["line", "M1.5 9h21M6.5 3.5L8 9l4 12.5L16 9l1.5-5.5M8 9l4-5.5L16 9"],
  ],
  drop: [
    ["blue", "M12 1.5c3 5 7.5 8.5 7.5 13.5a7.5 7.5 0 0 1-15 0C4.5 10 9 6.5 12 1.5z"],
    ["line", "M8 15a4 4 0 0 0 3.5 4"],
  ],
  leaf: [
    ["green", "M21.5 2.5C8 2 1 9 5.5 18.5 15 23 22 16 21.5 2.5z"],
    ["line", "M2 22L16 8M9 15v-5m0 5h5"],
  ],
  flower: [...petals, ["gold", disc(12, 12.5, 3.3)]],
  bolt: [["gold", "M11 1.5h7.5L14 9h6L7.5 22.5l2.5-9.5H5z"]],
  bell: [
    ["brown", disc(12, 19.5, 2.7)],
    ["orange", "M2.5 19C8 13 3 4 12 3.5 21 4 16 13 21.5 19z"],
    ["line", "M12 3.5v-2M5.2 15.5h13.6"],
  ],
  eye: [
    ["white", "M1 12c6-10 16-10 22 0-6 10-16 10-22 0z"],
    ["green", disc(12, 12, 5)],
    ["ink", disc(12, 12, 1.8)],
  ],
  fish: [
    ["teal", "M15 12l7.5-6v12z"],
    ["sky", "M1.5 12C6 3 14 4.5 18 12c-4 7.5-12 9-16.5 0z"],
    ["line", "M9.5 7.5c1.8 3 1.8 6 0 9"],
    ["ink", disc(6, 11, 0.6)],
  ],
  flag: [
    ["red", "M6 3.5c5-3 9 3 15.5 0L18 8.5l3.5 5c-6.5 3-10.5-3-15.5 0z"],
    ["brown", "M3.8 2h2.4v20.5H3.8z"],
  ],
  hat: [
    ["night", "M1.5 18a10.5 3.5 0 1 0 21 0 10.5 3.5 0 1 0-21 0z"],
    ["night", "M5.5 4c3-2 10-2 13 0l-1 13c-3 1.5-8 1.5-11 0z"],
    ["pink", "M6.2 13c3 1.5 8.6 1.5 11.6 0l-.3 4c-3 1.5-8 1.5-11 0z"],
  ],
  hourglass: [
    ["white", "M6.5 4h11c0 5-4 6-4 8s4 3 4 8h-11c0-5 4-6 4-8s-4-3-4-8z"],
    ["gold", "M8 7.5h8L12 12zM7.5 20l4.5-4.5 4.5 4.5z"],
    ["brown", "M4.5 1.8h15v2.6h-15zM4.5 19.6h15v2.6h-15z"],
  ],
  mushroom: [
    ["white", "M9.5 12h5l1.5 9c-2 1.5-6 1.5-8 0z"],
    ["red", "M1.5 13.5a10.5 11 0 0 1 21 0z"],
    ["white", disc(7.5, 9.5, 1.7) + disc(12.5, 6, 1.5) + disc(16.8, 10, 1.7)],
  ],
  potion: [
    ["white", "M9.5 4h5v4.5a7.2 7.2 0 1 1-5 0z"],
    ["violet", "M4.9 14c5-2.5 9 2.5 14.2 0a7.2 7.2 0 1 1-14.2 0z"],
    ["brown", "M8.5 1.5h7v3h-7z"],
  ],
  ring: [
    ["gold", disc(12, 15, 7.5) + "M7.5 15a4.5 4.5 0 1 1 9 0 4.5 4.5 0 1 1-9 0z"],
    ["red", "M9 1.5h6l2 3L12 9.5 7 4.5z"],
  ],
  shield: [
    ["blue", "M12 2l9 3c0 8-2 13.5-9 17.5C5 18.5 3 13 3 5z"],
    ["white", "M12 2v9H3.5L3 5zM12 11h8.5c-1 5-3.5 8.5-8.5 11.5z"],
  ],
  sword: [
    ["steel", "M22 2l-1 5L10.5 16.5l-3-3L17 3z"],
    ["brown", "M7 15l2 2-5 5-2-2z"],
    ["gold", "M5.5 10.5l8 8-2 2-8-8z"],
  ],
  tree: [
    ["brown", "M10 18h4v4.5h-4z"],
    ["green", "M12 1.5l5.5 7H15l5 5.5h-3l5 5H2l5-5H4l5-5.5H6.5z"],
  ],
  candle: [
    ["white", "M8.5 11h7v9h-7z"],
    ["orange", "M12 1c5 5 3 8 0 8s-5-3 0-8z"],
    ["brown", "M4 19.5h16l-2 3H6z"],
    ["line", "M12 11V7.5"],
  ],
  sun: [
    ["orange", starPath(12, 12, 11.2, 7, 10)],
    ["gold", disc(12, 12, 5.3)],
  ],
};

// Each wizard has a mark, on its hat and on its home, so that colour alone tells nothing.
export const MARKS = [
  (x, y, r) => `M${x} ${y - r}l${r} ${1.8 * r}h${-2 * r}z`,
  (x, y, r) => disc(x, y, 0.9 * r),
  (x, y, r) => `M${x - 0.8 * r} ${y - 0.8 * r}h${1.6 * r}v${1.6 * r}h${-1.6 * r}z`,
  (x, y, r) => starPath(x, y, 1.25 * r, 0.5 * r, 4),
];

export const wizard = (seat) => [
  [`var(--seat-${seat})`, "M8 13h8l3.5 8.5c-4 2-11 2-15 0z"],
  ["skin", disc(12, 13, 3.9)],
  ["white", "M8.1 14c2 1.5 5.8 1.5 7.8 0 .3 3-1.4 5.5-3.9 7-2.5-1.5-4.2-4-3.9-7z"],
  [
    `var(--seat-${seat})`,
    "M3.5 11l4-1.7C8.5 5 10 1 14 .8l3 2-2.2.4 1.7 6.1 4 1.7c-4 1.7-13 1.7-17 0z",
  ],
  ["white", MARKS[seat](12, 7.3, 2.4)],
];

export const WALL = [
  ["#c8653f", "M2 5h20v14H2z"],
  [
    "line",
    "M2 9.7h20M2 14.3h20M9 5v4.7m7-4.7v4.7M6 9.7v4.6m7-4.6v4.6m6-4.6v4.6M9 14.3V19m7-4.7V19",
  ],
];
