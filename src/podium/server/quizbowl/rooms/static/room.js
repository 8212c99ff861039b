// A player's, moderator's or onlooker's side of a match. The server decides everything.
import { connect, send } from "./room-connection.js";
import { canBuzz, draw, drawQuestion, keepInSight, owesAnswer, prompts } from "./room-draw.js";
import { $, moderator, onBehalf, owing, room, screen } from "./room-elements.js";
import { drawBuzzers } from "./room-lineups.js";

const { url, csrf, code, worker } = room.dataset;
const LAST_CALL_MS = 600;
const SETTLE_MS = 700;
const DOUBLE_CLICK_MS = 500;
let view, asked, lapsed, online, deadline, allowed;

// What has been typed on this device outlives a reload. It has an `id` once it has been sent.
const draft = {
  read: () => JSON.parse(sessionStorage.getItem(url)),
  write: (kept) => sessionStorage.setItem(url, JSON.stringify(kept)),
  current: () => (asked && draft.read()?.asked === asked ? draft.read() : null),
};
const typed = () => (draft.current()?.id ? "" : draft.current()?.guess.trim());
const keepTyped = () => draft.current()?.id || draft.write({ asked, guess: $("guess").value });

function tell(cause) {
  Object.assign($("refusal"), { hidden: false, textContent: `${cause[0].toUpperCase()}${cause.slice(1)}.` });
}

async function move(fields, stillWanted) {
  const { step, turn, stage } = view;
  if (fields.action !== "lapse") $("refusal").hidden = true;
  const refusal = await send(url, csrf, { step, turn, ...fields }, stillWanted ?? (() => view.step === step));
  // Losing a race is no error: the next view shows who won it.
  const raced = refusal?.status === 409 && stage !== "lobby" && ["buzz", "lapse", "next"].includes(fields.action);
  if (refusal && !raced && !(fields.action === "join" && view.asked_for)) tell(refusal.cause);
  return refusal;
}

// An answer is sent until the server replies, however late, so that its sender learns its fate.
async function deliver(kept) {
  const refusal = await move({ action: "answer", ...kept }, () => true);
  if (draft.read()?.id === kept.id) draft.write(refusal ? null : { ...kept, delivered: true });
}

function answer(guess = $("guess").value) {
  if (!asked || draft.current()?.id) return;
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const kept = { asked, guess, id, step: view.step, prompts: prompts(view).length, ...onBehalf(view, owing(view)) };
  draft.write(kept);
  deliver(kept);
}

// A buzz is for this moment, so it is not sent again later.
const buzz = (fields) => move({ action: "buzz", ...fields }, () => false);

function setAnswerable(answerable) {
  $("guess").readOnly = !answerable;
  for (const each of $("answer").querySelectorAll("button")) each.disabled = !answerable;
}

function ask(reloaded) {
  const before = asked;
  asked = owesAnswer(view) ? `${view.step}/${prompts(view).length}` : undefined;
  const last = draft.read();
  if (last?.id && !last.delivered && reloaded) deliver(last);
  if (last && !last.id && last.asked !== asked) {
    if (last.guess.trim()) tell(`the match moved on before “${last.guess.trim()}” was sent, so it does not count`);
    draft.write(null);
  }
  if (!asked || asked === before) return;
  const kept = draft.current();
  const choosing = view.stage === "final" && !prompts(view).length;
  $("guess").value = kept?.guess ?? (choosing ? view.ours.first ?? "" : "");
  // A phone's keyboard would cover the suggestions.
  if (choosing && matchMedia("(pointer: coarse)").matches) $("guess").blur();
  else $("guess").focus({ preventScroll: true });
  if (!kept && document.activeElement === $("guess")) $("guess").select();
  if (before) {
    // Keys that were meant for the last answer must not send this one.
    setAnswerable(false);
    setTimeout(setAnswerable, SETTLE_MS, true);
  }
}

function countDown() {
  $("time").hidden = view?.seconds === undefined;
  if ($("time").hidden || view.paused || !online) return;
  const left = deadline - performance.now();
  $("time").value = left / allowed;
  // The server does not time a team that has no device.
  if (left > LAST_CALL_MS || !owing(view)?.devices) return;
  const moment = `${view.step}/${prompts(view).length}`;
  if (typed()) answer();
  else if (view.you && left <= 0 && !draft.current()?.id && lapsed !== moment) {
    lapsed = moment;
    move({ action: "lapse" });
  }
}

// The buttons change under the pointer, so the second click of a pair would press another.
function goOn() {
  if (typed() && !owing(view).devices) answer();
  else move({ action: "next" });
  const controls = [...$("controls").children];
  for (const each of controls) each.disabled = true;
  setTimeout(() => controls.forEach((each) => (each.disabled = false)), DOUBLE_CLICK_MS);
}

connect({ url, worker, key: screen ? `${code}-screen` : code }, {
  onView(next) {
    const left = 1000 * (next.seconds ?? 0);
    const previous = view;
    allowed = Math.max(left, 1, next.step === view?.step ? allowed : 0);
    [view, deadline, $("time").value] = [next, performance.now() + left, left / allowed];
    if (view.asked_for) $("refusal").hidden = true;
    if (previous?.asked_for && !view.asked_for && !view.you) tell("the moderator did not let you in");
    draw(view);
    if (!screen) ask(!previous);
    countDown();
    keepInSight();
  },
  onTokens({ after, tokens, outputs }) {
    view.tokens.push(...tokens.slice(view.tokens.length - after));
    view.outputs = outputs ?? view.outputs;
    (after ? drawQuestion : draw)(view);
    if (outputs) drawBuzzers(view);
    keepInSight();
  },
  onLine(isUp) {
    online = $("offline").hidden = isUp;
  },
});
setInterval(countDown, 100);
addEventListener("resize", keepInSight);

room.addEventListener("pointerdown", (event) => {
  const pressed = event.target.closest(".buzzer:enabled");
  if (!pressed) return;
  event.preventDefault();
  buzz(pressed.dataset);
});
$("guess").addEventListener("input", keepTyped);
$("answer").addEventListener("submit", (event) => {
  event.preventDefault();
  answer();
});
$("join").addEventListener("submit", (event) => {
  event.preventDefault();
  move({ action: event.submitter.value, team: $("team").value });
  $("team").value = "";
});

room.addEventListener("click", (event) => {
  const pressed = event.target.closest("button");
  const { guess, confirm: question, ...fields } = pressed?.dataset ?? {};
  if (guess) {
    $("guess").value = guess;
    keepTyped();
    $("answer").querySelector("button").focus();
  } else if (pressed?.id === "abstain") answer("");
  else if (fields.action === "buzz") {
    if (event.detail === 0) buzz(fields); // Keys and screen readers.
  } else if (fields.action && event.detail < 2 && (!question || confirm(question))) {
    if (fields.action === "next") goOn();
    else move(pressed.closest("#choice") ? { ...fields, ...onBehalf(view, owing(view)) } : fields);
    if (event.detail) pressed.blur(); // Or the space bar would press it again.
  }
});

document.addEventListener("keydown", (event) => {
  if (!view || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input") && event.target.offsetParent) return;
  if (event.key === " " && view.you && view.tokens && view.stage !== "review") {
    event.preventDefault();
    if (!event.repeat && canBuzz(view)) buzz();
  } else if (!moderator || event.repeat) return;
  else if (event.key === "n" && !$("next").hidden && view.stage !== "lobby") $("next").click();
  else if (event.key === "p" && !$("pause").hidden) $("pause").click();
  else if (["1", "2"].includes(event.key)) $("buzzers").querySelector(`[aria-keyshortcuts="${event.key}"]`)?.click();
});
