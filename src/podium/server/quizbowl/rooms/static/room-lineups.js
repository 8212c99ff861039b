// Draws the teams' systems under the Human Rules: the draft, their modes and their buzzers.
import { $, button, fill, isReading, make, name, onBehalf, owing, percent, playedFor } from "./room-elements.js";

const MODES = {
  autonomous: "It buzzes for the team by itself.",
  controlled: "It shows you its confidence, and you buzz for it.",
  muted: "It never buzzes.",
};
const FIGURES = {
  tossup_accuracy: "Right by the end",
  bonus_accuracy: "Bonus parts right",
  buzzes_at: "Read when it buzzes",
  buzzes_wrong: "Buzzes wrong",
};
const worth = (system) => `${system.class} · × ${system.scale}`;

function pool(view) {
  const picker = view.stage === "draft" && owing(view);
  const pick = (label, system, className) => button(label, { action: "pick", system, ...onBehalf(view, picker) }, className);
  const rows = view.pool.map((system) => {
    const figures = Object.entries(FIGURES).map(([key, label]) => make("span", "figure", make("b", "", percent(system.figures?.[key])), make("small", "", label)));
    const take = picker && pick("Pick", system.system, "");
    if (take) take.ariaLabel = `Pick ${system.name}`;
    return make("div", system.taken_by ? "offer taken" : "offer",
      make("span", "who", make("b", "", name(system.name)), make("small", "", worth(system), system.figures && system.secret && " · figures from another phase")),
      ...(system.figures ? figures : [make("small", "secret", "Its results are not public yet.")]),
      make("span", "take", system.taken_by ? make("span", "state final", name(system.taken_by)) : take));
  });
  return picker && picker.systems.length ? [...rows, make("p", "", pick("Pick no more", "", "quiet"))] : rows;
}

function watchedOn(view, side) {
  if (side.side === view.you) return MODES.controlled;
  if (side.devices) return "The team's phones show its confidence, and either they or you buzz for it.";
  return view.you ? "You play for the other team, so you cannot see its confidence." : "This screen shows its confidence, and you buzz for it as the team tells you.";
}

function modes(view) {
  return playedFor(view).flatMap((side) => side.systems.map((system) => {
    const choices = Object.keys(MODES).map((mode) => {
      const choice = button(mode[0].toUpperCase() + mode.slice(1), { action: "mode", system: system.system, mode, ...onBehalf(view, side) });
      choice.ariaPressed = mode === system.mode;
      if (mode === "controlled" && mode !== system.mode && !side.devices && !view.you) {
        choice.dataset.confirm = `${side.name} has no phone, so this screen will show the system's confidence. Keep it from the other team: put only the Projector view on the projector.`;
      }
      return choice;
    });
    const row = make("div", "card", make("b", "", side.side !== view.you && name(`${side.name} · `), name(system.name)), make("div", "row", ...choices),
      make("small", "", system.mode === "controlled" ? watchedOn(view, side) : MODES[system.mode]));
    return Object.assign(row, { role: "group", ariaLabel: system.name });
  }));
}

// A controlled system's button stays in place while its figures change, so that a tap cannot miss.
export function drawBuzzers(view) {
  const during = view.tokens && view.stage !== "review" && !owing(view);
  fill("buzzers", (during ? playedFor(view) : []).flatMap((side) => {
    const buzzer = (label, system) => {
      const made = button(label, { action: "buzz", system, ...onBehalf(view, side) }, system ? "buzzer controlled" : "buzzer");
      made.disabled = !isReading(view) || !side.waiting;
      return made;
    };
    const systems = (side.systems ?? []).filter((system) => system.mode === "controlled")
      .map((system) => buzzer(make("span", "", "Buzz for ", name(system.name), make("small")), system.system));
    if (side.side === view.you) return systems;
    const key = view.sides.indexOf(side) + 1;
    const spoken = buzzer(make("span", "", name(side.name), " buzz ", make("kbd", "", key)), "");
    spoken.setAttribute("aria-keyshortcuts", key);
    return [make("div", "", spoken, ...systems)];
  }));
  for (const each of $("buzzers").querySelectorAll(".controlled")) {
    const latest = view.outputs?.[each.dataset.system];
    if (latest === undefined) continue; // It is for another screen to watch.
    const sure = latest && (latest.confidence === null ? "gives no confidence" : `${percent(latest.confidence)} sure`);
    const words = latest ? [latest.guess, `${sure} at word ${latest.at}`, latest.commit && "would buzz"] : ["has no answer"];
    each.querySelector("small").textContent = words.filter(Boolean).join(" · ");
    each.style.setProperty("--sure", latest?.confidence ?? 0);
  }
}

// Under a team's name in the scores.
export function teammates(view, side) {
  const mayMute = side.can_mute && playedFor(view).includes(side);
  return (side.systems ?? []).map((system) => make("small", `teammate ${system.mode}`, name(system.name), `× ${system.scale} · ${system.mode} `,
    mayMute && system.mode !== "muted" && Object.assign(
      button("Mute", { action: "mode", mode: "muted", system: system.system, ...onBehalf(view, side), confirm: `Use the team's mute on ${system.name}?` }, "quiet small"),
      { ariaLabel: `Mute ${system.name}` })));
}

export function drawLineups(view) {
  fill("pool", view.pool ? pool(view) : []);
  fill("modes", view.stage === "break" ? modes(view) : []);
  drawBuzzers(view);
}
