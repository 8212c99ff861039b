// What a room's page is built from. People's and systems' words go in as text, never as markup.
export const $ = (id) => document.getElementById(id);
export const room = $("room");
export const moderator = "moderator" in room.dataset;
export const screen = room.classList.contains("screen");
export const humanRules = room.classList.contains("two-teams");

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

// A click posts its `data` as a move.
export function button(label, data, className = "quiet") {
  const element = Object.assign(make("button", className, label), { type: "button" });
  Object.assign(element.dataset, data);
  return element;
}

// An unchanged list is left alone, so that a button is not replaced under a finger.
export function fill(id, children) {
  const drawn = children.map((child) => child.outerHTML ?? child).join("");
  if ($(id).drawn !== drawn) $(id).replaceChildren(...children);
  $(id).drawn = drawn;
  $(id).hidden = children.length === 0;
}

export const name = (text) => make("bdi", "", text);
export const percent = (share) => (share === null || share === undefined ? "–" : `${Math.round(100 * share)}%`);
export const mine = (view) => view.sides.find((side) => side.side === view.you);
export const isReading = (view) => view.stage === "reading" && !view.paused && view.tokens.length > 0;

// The teams that this screen plays for. A moderator has both, or their own and one with no device.
export function playedFor(view) {
  const inTheHall = (side) => moderator && humanRules && !side.system && !(view.you && side.devices);
  return view.sides.filter((side) => side.side === view.you || inTheHall(side));
}

export const owing = (view) => playedFor(view).find((side) => side.owes);

// What a move must say to be that team's.
export const onBehalf = (view, side) => (side && side.side !== view.you ? { side: side.side } : {});
