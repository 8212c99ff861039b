// Draws a view of the match.
import { $, button, fill, humanRules, isReading, make, mine, moderator, name, owing, percent, room, screen } from "./room-elements.js";
import { drawLineups, teammates } from "./room-lineups.js";

const SYSTEMS_ON_A_PROJECTOR = 4;
const ROWS_IN_ONE_COLUMN = 6;
const tone = (correct) => (correct === null ? "prompt" : correct ? "accept" : "reject");
const lastBuzz = (view) => view.buzzes?.at(-1);

export const canBuzz = (view) => isReading(view) && !!mine(view)?.waiting;
export const owesAnswer = (view) => ["answering", "first", "final"].includes(view.stage) && !!owing(view);
export const prompts = (view) => (view.ours ?? lastBuzz(view))?.prompted ?? [];

function outcome(view) {
  const most = Math.max(...view.sides.map((side) => side.points));
  const best = view.sides.filter((side) => Number(side.points) === most).map((side) => side.name);
  return best.length > 1 ? `A tie: ${best.join(" and ")}.` : `Winner: ${best[0]}.`;
}

function status(view) {
  const owed = view.sides.filter((side) => side.owes).map((side) => side.name);
  const waitingFor = owed.length > 3 ? `${owed.length} teams` : owed.join(", ");
  const playing = view.sides.find((side) => side.side === view.playing)?.name;
  const ours = mine(view)?.owes;
  if (view.asked_for) return `You have asked to join ${view.asked_for}. Waiting for the moderator to let you in.`;
  if (view.stage === "lobby") return moderator ? "Start when every team is in." : "Waiting for the moderator to start.";
  if (!view.sides[0].points) return "These questions are secret. Only the room's players see them.";
  if (view.stage === "over") return outcome(view);
  if (owesAnswer(view) && prompts(view).length) return `Prompt: “${prompts(view).at(-1)}” is not enough. Say more.`;
  if (view.paused) return "Paused.";
  switch (view.stage) {
    case "draft": return ours ? "Your pick." : `${waitingFor} to pick.`;
    case "break": return `${view.half_time ? "Half time. " : ""}Teams set their systems' modes.`;
    case "reading":
      if (!view.tokens.length) return view.you ? "Get ready. Buzz with the space bar or a tap." : "Get ready.";
      return view.you && !canBuzz(view) ? "Your team is out of this one." : "";
    case "answering":
      if (ours) return "Your buzz. Answer now.";
      return `${waitingFor} buzzed.${prompts(view).length ? " Prompt: say more." : owesAnswer(view) ? " Type what they say." : ""}`;
    case "first":
      if (ours) return "Your own answer first. Leave it blank to pass.";
      return playing ? `The bonus is for ${playing}.${owesAnswer(view) ? " Type their own answer, or leave it blank." : ""}` : `First answers. Waiting for ${waitingFor}.`;
    case "choice": return `${ours ? "You" : playing} ${view.ours.first ? `said “${view.ours.first}”` : "passed"}. Stand by it, or look?`;
    case "final":
      if (ours) return "Keep your answer, take a suggestion, or type another.";
      return playing ? `${playing} looked. What is the final answer?` : `Final answers. Waiting for ${waitingFor}.`;
    default: return "";
  }
}

function said(answer, target) {
  const mark = { accept: "✓ ", reject: "✗ ", prompt: "" }[tone(answer.correct)];
  const text = answer.guess || (answer.correct === null ? "…" : "no answer");
  const rulings = (moderator && target ? [true, false] : []).filter((correct) => correct !== answer.correct)
    .map((correct) => button(correct ? "Accept" : "Reject", { action: "overrule", target, correct }, "quiet small"));
  return make("span", "said", make("span", `verdict ${tone(answer.correct)}`, mark, name(text)), ...rulings);
}

function gain({ points, why }) {
  if (!Number(points) && !(humanRules && why)) return null;
  return make("span", "gain", humanRules && make("small", "", why, " "),
    make("b", points > 0 ? "accept" : points < 0 ? "reject" : "", points > 0 ? `+${points}` : points.replace("-", "−")));
}

// Sixteen teams fit a projector only with no more than their own answers.
function results(view) {
  if (view.buzzes) {
    const most = Math.max(view.buzzes.filter((buzz) => !buzz.late).length, ROWS_IN_ONE_COLUMN);
    return view.buzzes.slice(0, screen ? most : undefined).map((buzz, index) => make("p", buzz.late ? "late" : "",
      make("span", `pin ${tone(buzz.correct)}`, index + 1), make("b", "", name(buzz.name)), buzz.by && make("span", "", "by ", name(buzz.by)),
      buzz.late && "would have said", said(buzz, !buzz.late && buzz.side), gain(buzz)));
  }
  const brief = screen && view.team_answers?.length > 4;
  return (view.team_answers ?? []).map((team) => {
    const judged = (answer) => said(answer, answer.guess);
    const offered = team.suggestions.flatMap((each) => [each.name && make("small", "", name(each.name)), judged(each)]);
    const advised = offered.length ? ["saw", ...offered, ...(humanRules && !team.final.guess ? ["and abstained"] : ["and said", judged(team.final)])] : [];
    return make("p", "", make("b", "", name(team.name)), ...(brief ? [judged(team.final)] : ["said", judged(team.first), ...advised]), gain(team));
  });
}

function suggestions(view) {
  return (view.suggestions ?? []).map(({ name: system, guess, confidence, explanation }, index) => {
    const card = button("", { guess }, "suggestion");
    card.append(make("small", "", name(system ?? `Suggestion ${"ABC"[index]}`), typeof confidence === "number" && ` · ${percent(confidence)} sure`),
      make("b", "", name(guess || "No answer")), make("span", "", name(explanation)));
    card.disabled = !guess || !owesAnswer(view);
    return make("li", "", card);
  });
}

const beforeRemoving = (side) => (side.systems?.some((system) => system.mode === "controlled")
  ? `With no phone in ${side.name}, the moderator's screen shows its controlled system's confidence. Remove its phones?` : "");

function scores(view) {
  const active = view.stage === "answering" ? lastBuzz(view)?.side : view.playing;
  const cut = screen ? view.sides.filter((side) => side.system).slice(SYSTEMS_ON_A_PROJECTOR) : [];
  const removable = (side) => moderator && (view.stage === "lobby" || (view.paused && side.devices > 0)) && !side.system;
  return view.sides.filter((side) => !cut.includes(side)).map((side) => make("tr", side.side === active ? "buzzed" : side.side === view.you ? "ours" : "",
    make("th", "text", name(side.name),
      make("small", "devices", side.system ? !humanRules && "system" : humanRules && !side.devices ? "no phone " : `${side.devices} playing `,
        removable(side) && button("Remove", { action: "remove", target: side.side, confirm: beforeRemoving(side) }, "quiet small")),
      ...teammates(view, side)),
    make("td", "score", side.points.replace("-", "−"))));
}

function requests(view) {
  return (view.requests ?? []).map(({ id, team }) => make("p", "notice row", make("span", "grow", "Someone asks to join ", make("b", "", name(team)), "."),
    button("Let them in", { action: "admit", target: id }, ""), button("Decline", { action: "decline", target: id })));
}

function uncover(element) {
  const covered = element.getBoundingClientRect().bottom - $("status").parentElement.getBoundingClientRect().top;
  if (!screen && covered > 0) scrollBy(0, covered);
}

const uncoverResult = () => uncover($("results").firstChild ?? $("answer-line"));

// A phone follows the newest clue. Nobody scrolls a projector, so there each column shrinks to fit.
export function keepInSight() {
  for (const column of screen ? room.querySelectorAll(":scope > :is(.floor, aside)") : []) {
    for (let fit = 1; fit > 0.4; fit -= 0.05) {
      column.style.setProperty("--fit", fit);
      if (column.getBoundingClientRect().bottom <= innerHeight) break;
    }
  }
  $("pictures").scrollLeft = $("pictures").scrollWidth;
  if (room.dataset.stage === "reading") uncover($("question"));
}

// Packets give a blank card as the picture of a lead-in that has none.
function isBlank(image) {
  const canvas = Object.assign(make("canvas"), { width: image.naturalWidth, height: image.naturalHeight });
  const pen = canvas.getContext("2d");
  pen.drawImage(image, 0, 0);
  return pen.getImageData(0, 0, canvas.width, canvas.height).data.every((level) => level > 250);
}

function picture(view, position) {
  const image = make("img");
  image.alt = "A picture clue";
  const url = `${room.dataset.url}pictures/${view.turn}/${position}`;
  image.onerror = async () => {
    const reply = await fetch(url, { method: "HEAD" }).catch(() => null);
    if (reply?.status === 404) image.replaceWith(make("span", "missing", "This picture is missing."));
    else setTimeout(() => image.isConnected && (image.src = url), 1000);
  };
  image.onload = () => {
    image.parentElement.hidden = !!view.pictures && position === 1 && isBlank(image);
    keepInSight();
    if (room.dataset.stage === "review") uncoverResult();
  };
  image.src = url;
  return make("figure", "", image, view.pictures?.includes(1) && make("figcaption", "", position === 1 ? "Lead-in" : "This part"));
}

export function drawQuestion(view) {
  $("question").hidden = !view.title;
  $("leadin").textContent = view.leadin ?? "";
  const tokens = view.tokens ?? [];
  const positions = view.pictures ?? tokens.flatMap((token, index) => (token === null ? [index + 1] : []));
  $("text").replaceChildren(view.part ?? "", ...tokens.flatMap((token, index) => [
    token === null ? make("span", "tag", `picture ${positions.indexOf(index + 1) + 1}`) : token, " ",
    ...view.buzzes.flatMap((buzz, order) => (buzz.position === index + 1
      ? [make("span", `pin ${tone(buzz.correct)}${buzz.late ? " late" : ""}`, order + 1), " "] : [])),
  ]));
  const held = $("pictures");
  if (held.turn !== view.turn) {
    held.replaceChildren();
    scrollTo(0, 0);
  }
  held.turn = view.turn;
  held.classList.toggle("bonus", !!view.pictures);
  held.append(...positions.slice(held.children.length).map((position) => picture(view, position)));
}

function drawJoin(view) {
  const late = view.stage !== "lobby";
  const full = humanRules && view.sides.length >= 2;
  $("join").hidden = screen || view.stage === "over" || !!view.asked_for || (late && (!!view.you || moderator));
  const joining = view.door ? "Your team" : "This room is closed. Ask the moderator to let you into a team";
  $("join").querySelector("label").textContent = view.you ? `You are in ${mine(view).name}. Change team` : moderator && humanRules ? "Teams" : joining;
  $("new-team").hidden = full;
  fill("teams", view.sides.filter((side) => !side.system && side.side !== view.you)
    .map((side) => button(`${view.door ? "Join" : "Ask to join"} ${side.name}`, { action: "join", team: side.name })));
}

function drawControls(view) {
  const between = {
    lobby: humanRules ? "Start the draft" : "Start the match",
    break: view.half_time ? "Start the second half" : "Start the match",
    review: view.last ? "Finish" : "Next",
  }[view.stage];
  const timed = !between && !["draft", "over"].includes(view.stage);
  Object.assign($("next"), { hidden: !between, textContent: between ?? "" });
  $("skip").hidden = !timed;
  Object.assign($("pause"), { hidden: !timed && !view.paused, textContent: view.paused ? "Resume" : "Pause" });
  Object.assign($("door"), { hidden: view.stage === "over", textContent: view.door ? "Close to new players" : "Let new players in" });
  $("end").hidden = !view.half_time && (view.stage !== "review" || view.last);
  const undo = view.can_draft_again ? "Draft again" : { answering: "Take the buzz back", choice: "Take the answer back" }[view.stage];
  Object.assign($("undo"), { hidden: !undo, textContent: undo ?? "" });
  $("undo").dataset.confirm = view.can_draft_again ? "Forget the picks, and draft again in the same order?" : "";
  if ($("figures")) $("figures").hidden = !view.pool?.some((system) => system.secret);
  $("end").dataset.confirm = "End the match here?";
  $("pause").dataset.action = view.paused ? "resume" : "pause";
  $("door").dataset.action = view.door ? "shut" : "open";
}

export function draw(view) {
  const ended = view.stage === "review" && room.dataset.stage !== "review";
  room.dataset.stage = view.stage;
  $("title").textContent = view.title ?? (view.stage === "draft" ? "The draft" : view.half_time ? "Half time" : "");
  $("lobby").hidden = view.stage !== "lobby";
  $("sheet").hidden = view.stage !== "over";
  if (!screen) $("so-far").hidden = !view.title && !view.half_time;
  drawJoin(view);
  drawQuestion(view);
  $("answer-line").hidden = view.answer === undefined;
  $("answer-line").innerHTML = view.answer ?? ""; // The server has escaped all but its underlining.
  fill("suggestions", suggestions(view));
  fill("results", results(view));
  $("results").classList.toggle("many", $("results").children.length > ROWS_IN_ONE_COLUMN);
  fill("scores", scores(view));
  fill("requests", requests(view));
  $("status").textContent = status(view);
  $("answer").hidden = !owesAnswer(view);
  $("buzz").hidden = !view.you || !view.tokens || view.stage === "review" || owesAnswer(view);
  $("buzz").disabled = !canBuzz(view);
  if (humanRules) {
    $("abstain").hidden = view.stage !== "final";
    $("choice").hidden = view.stage !== "choice" || !owing(view);
    drawLineups(view);
  }
  if (moderator) drawControls(view);
  if (ended) uncoverResult();
}
