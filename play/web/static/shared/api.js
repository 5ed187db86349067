import { t } from "./language.js";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function ask(method, path, body) {
  let response;
  try {
    const raw = body === undefined || body instanceof Blob;
    response = await fetch(`api/${path}`, { method, body: raw ? body : JSON.stringify(body) });
  } catch {
    throw new Refusal(t("no_server"), 0);
  }
  if (response.ok) return response.json();
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(`${t("refused")} ${answer.error ?? response.statusText}`, response.status);
}

export const api = {
  menu: () => ask("GET", "menu"),
  games: () => ask("GET", "games"),
  deal: (wish) => ask("POST", "games", wish),
  // The file goes unparsed: a seed may not fit a JavaScript number.
  openRecord: (file) => ask("POST", "records", file),
  game: (id) => ask("GET", `games/${id}`),
  remove: (id) => ask("DELETE", `games/${id}`),
  move: (id, moves, action) => ask("POST", `games/${id}/moves`, { moves, action }),
  bots: (id, moves, single) => ask("POST", `games/${id}/bots`, { moves, single }),
  position: (id, moves) => ask("GET", `games/${id}/positions/${moves}`),
  advice: (id, moves, bot) =>
    ask("GET", `games/${id}/positions/${moves}/advice?${new URLSearchParams({ bot })}`),
  review: (id) => ask("GET", `games/${id}/review`),
  takeOver: (id, moves, seats) => ask("POST", `games/${id}/copies`, { moves, seats }),
  again: (id) => ask("POST", `games/${id}/rematch`),
  recordAddress: (id) => `api/games/${id}/record`,
};

/** Go to the game that a request makes. */
export async function enter(request) {
  location.hash = `#/game/${(await request).id}`;
}
