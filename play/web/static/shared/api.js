import { refusalText } from "./refusals.js";

/** A request that failed, with its reason in the player's language. */
export class Refusal extends Error {
  constructor(answer) {
    super(refusalText(answer));
    this.code = answer.code;
  }
}

async function send(method, path, body) {
  let response;
  try {
    const raw = body === undefined || body instanceof Blob;
    response = await fetch(`api/${path}`, { method, body: raw ? body : JSON.stringify(body) });
  } catch {
    throw new Refusal({ code: "no_server" });
  }
  if (response.ok) return response.json();
  throw new Refusal(await response.json().catch(() => ({})));
}

export const api = {
  menu: () => send("GET", "menu"),
  menuAt: (game, size) => send("GET", `menu/${game}?size=${size}`),
  games: () => send("GET", "games"),
  create: (request) => send("POST", "games", request),
  // The file goes unparsed: a seed may not fit a JavaScript number.
  openRecord: (file) => send("POST", "records", file),
  game: (id) => send("GET", `games/${id}`),
  remove: (id) => send("DELETE", `games/${id}`),
  move: (id, moves, action) => send("POST", `games/${id}/moves`, { moves, action }),
  bots: (id, moves, single) => send("POST", `games/${id}/bots`, { moves, single }),
  position: (id, moves) => send("GET", `games/${id}/positions/${moves}`),
  advice: (id, moves, bot) =>
    send("GET", `games/${id}/positions/${moves}/advice?${new URLSearchParams({ bot })}`),
  decision: (id, moves) => send("GET", `games/${id}/positions/${moves}/decision`),
  outlook: (id, moves) => send("GET", `games/${id}/positions/${moves}/outlook`),
  review: (id) => send("GET", `games/${id}/review`),
  takeOver: (id, moves, seats) => send("POST", `games/${id}/copies`, { moves, seats }),
  rematch: (id) => send("POST", `games/${id}/rematch`),
  recordAddress: (id) => `api/games/${id}/record`,
};

/** Go to the game that a request makes. */
export async function openGame(request) {
  location.hash = `#/game/${(await request).id}`;
}
