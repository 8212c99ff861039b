// A player's, moderator's or onlooker's side of a match. The server decides everything.
import { $, canBuzz, draw, drawQuestion, keepInSight, moderator, owesAnswer, prompts, room } from "./room-draw.js";
import { connect, send } from "./room-connection.js";

const { url, csrf } = room.dataset;
const LAST_CALL_MS = 600;
const SETTLE_MS = 700;
let view, asked, lapsed, online, deadline, allowed;

// What has been typed on this device, and whether it was sent, outlives a reload.
const draft = {
  read() {
    const kept = JSON.parse(sessionStorage.getItem(url));
    return asked && kept?.asked === asked ? kept : null;
  },
  write: (sent) => sessionStorage.setItem(url, JSON.stringify({ asked, guess: $("guess").value, sent })),
};

async function move(fields, stillWanted) {
  const { step, turn, stage } = view;
  $("refusal").hidden = true;
  const refusal = await send(url, csrf, { step, turn, ...fields }, stillWanted ?? (() => view.step === step));
  // Losing a race is no error: the next view shows who won it.
  const raced = refusal?.status === 409 && stage !== "lobby" && ["buzz", "answer", "lapse", "next"].includes(fields.action);
  if (refusal && !raced) Object.assign($("refusal"), { hidden: false, textContent: refusal.cause });
}

function answer() {
  const question = asked;
  draft.write(true);
  move({ action: "answer", guess: $("guess").value, prompts: prompts(view).length }, () => asked === question);
}

// A buzz is for this moment, so it is not sent again later.
const buzz = () => view && canBuzz(view) && move({ action: "buzz" }, () => false);

function setAnswerable(answerable) {
  $("guess").readOnly = $("answer").querySelector("button").disabled = !answerable;
}

function ask() {
  const before = asked;
  asked = owesAnswer(view) ? `${view.step}/${prompts(view).length}` : undefined;
  if (!asked || asked === before) return;
  const kept = draft.read();
  const choosing = view.stage === "final" && !prompts(view).length;
  $("guess").value = kept?.guess ?? (choosing ? view.ours.first ?? "" : "");
  // A phone's keyboard would cover the suggestions.
  if (choosing && matchMedia("(pointer: coarse)").matches) $("guess").blur();
  else $("guess").focus({ preventScroll: true });
  if (!kept && document.activeElement === $("guess")) $("guess").select();
  if (kept?.sent) answer();
  else if (before) {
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
  if (!asked || left > LAST_CALL_MS) return;
  const kept = draft.read();
  if (kept?.guess.trim() && !kept.sent) answer();
  else if (left <= 0 && !kept?.sent && lapsed !== asked) {
    lapsed = asked;
    move({ action: "lapse" });
  }
}

connect(url, {
  onView(next) {
    const left = 1000 * (next.seconds ?? 0);
    allowed = Math.max(left, 1, next.step === view?.step ? allowed : 0);
    [view, deadline, $("time").value] = [next, performance.now() + left, left / allowed];
    draw(view);
    ask();
    countDown();
    keepInSight();
  },
  onTokens({ after, tokens }) {
    view.tokens.push(...tokens.slice(view.tokens.length - after));
    (after ? drawQuestion : draw)(view);
    keepInSight();
  },
  onLine(isUp) {
    online = $("offline").hidden = isUp;
  },
});
setInterval(countDown, 100);
addEventListener("resize", keepInSight);

$("buzz").addEventListener("pointerdown", (event) => {
  event.preventDefault();
  buzz();
});
$("buzz").addEventListener("click", (event) => event.detail === 0 && buzz()); // Keys and screen readers.
$("guess").addEventListener("input", () => draft.write(false));
$("answer").addEventListener("submit", (event) => {
  event.preventDefault();
  answer();
});
$("join").addEventListener("submit", (event) => {
  event.preventDefault();
  move({ action: "join", team: $("team").value });
  $("team").value = "";
});

room.addEventListener("click", (event) => {
  const pressed = event.target.closest("button");
  if (pressed?.dataset.guess) {
    $("guess").value = pressed.dataset.guess;
    draft.write(false);
    $("answer").querySelector("button").focus();
  } else if (pressed?.dataset.action && (pressed.id !== "end" || confirm("End the match here?"))) {
    move({ ...pressed.dataset });
    if (event.detail) pressed.blur(); // Or the space bar would press it again.
  }
});

document.addEventListener("keydown", (event) => {
  if (!view || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input") && event.target.offsetParent) return;
  if (event.key === " " && view.you && view.tokens && view.stage !== "review") {
    event.preventDefault();
    if (!event.repeat) buzz();
  } else if (moderator && !event.repeat && event.key === "n" && view.stage === "review") {
    move({ action: "next" });
  } else if (moderator && !event.repeat && event.key === "p" && !$("pause").hidden) {
    move({ action: view.paused ? "resume" : "pause" });
  }
});
