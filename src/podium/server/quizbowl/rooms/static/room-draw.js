// Draws a view of the match. People's and systems' words go in as text, never as markup.
export const $ = (id) => document.getElementById(id);
export const room = $("room");
export const moderator = "moderator" in room.dataset;
const screen = room.classList.contains("screen");

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

function button(label, data, className = "quiet") {
  const element = Object.assign(make("button", className, label), { type: "button" });
  Object.assign(element.dataset, data);
  return element;
}

// An unchanged list is left alone, so that a button is not replaced under a finger.
function fill(id, children) {
  const drawn = children.map((child) => child.outerHTML ?? child).join("");
  if ($(id).drawn !== drawn) $(id).replaceChildren(...children);
  $(id).drawn = drawn;
  $(id).hidden = children.length === 0;
}

const name = (text) => make("bdi", "", text);
const tone = (correct) => (correct === null ? "prompt" : correct ? "accept" : "reject");
const lastBuzz = (view) => view.buzzes?.at(-1);
const mine = (view) => view.sides.find((side) => side.side === view.you);

export const canBuzz = (view) => !screen && view.stage === "reading" && !view.paused && !!mine(view)?.waiting;

export function owesAnswer(view) {
  if (screen || !view.you) return false;
  return view.stage === "answering" ? lastBuzz(view).side === view.you : !!view.ours && mine(view).waiting;
}

export const prompts = (view) => (view.ours ?? lastBuzz(view))?.prompted ?? [];

function status(view) {
  const buzz = lastBuzz(view);
  const waitingFor = view.sides.filter((side) => side.waiting).map((side) => side.name).join(", ");
  if (view.stage === "lobby") return moderator ? "Start when every team is in." : "Waiting for the moderator to start.";
  if (view.stage === "over" && view.sides[0].points) {
    const best = view.sides.filter((side) => side.points === view.sides[0].points).map((side) => side.name);
    return best.length > 1 ? `A tie: ${best.join(" and ")}.` : `Winner: ${best[0]}.`;
  }
  if (!view.title) return "These questions are secret. Only the room's players see them.";
  if (owesAnswer(view) && prompts(view).length) return `Prompt: “${prompts(view).at(-1)}” is not enough. Say more.`;
  if (view.paused) return "Paused.";
  switch (view.stage) {
    case "reading":
      if (!view.tokens.length) return "Get ready. Buzz with the space bar or a tap.";
      return !screen && view.you && !canBuzz(view) ? "Your team is out of this one." : "";
    case "answering": return owesAnswer(view) ? "Your buzz. Answer now." : `${buzz.name} buzzed.`;
    case "first": return owesAnswer(view) ? "Your own answer first. Leave it blank to pass." : `First answers. Waiting for ${waitingFor}.`;
    case "final": return owesAnswer(view) ? "Keep your answer, take a suggestion, or type another." : `Final answers. Waiting for ${waitingFor}.`;
    default: return "";
  }
}

function said(answer, target) {
  const mark = { accept: "✓ ", reject: "✗ ", prompt: "" }[tone(answer.correct)];
  const text = answer.guess || (answer.correct === null ? "…" : "no answer");
  const ruling = { action: "overrule", target, correct: !answer.correct };
  return make("span", "said", make("span", `verdict ${tone(answer.correct)}`, mark, name(text)),
    moderator && target && button(answer.correct ? "Reject" : "Accept", ruling, "quiet small"));
}

function results(view) {
  const gain = (row) => row.points && make("b", "gain", `+${row.points}`);
  if (view.buzzes) {
    return view.buzzes.map((buzz, index) => make("p", buzz.late ? "late" : "",
      make("span", `pin ${tone(buzz.correct)}`, index + 1), make("b", "", name(buzz.name)),
      buzz.late && "would have said", said(buzz, !buzz.late && buzz.side), gain(buzz)));
  }
  return (view.team_answers ?? []).map((team) => {
    const judged = (answer) => said(answer, answer.guess);
    const advised = team.suggestions.length ? ["saw", ...team.suggestions.map(judged), "and said", judged(team.final)] : [];
    return make("p", "", make("b", "", name(team.name)), "said", judged(team.first), ...advised, gain(team));
  });
}

function suggestions(view) {
  return (screen ? [] : view.suggestions ?? []).map(({ guess, confidence, explanation }, index) => {
    const card = button("", { guess }, "suggestion");
    card.append(make("small", "", `Suggestion ${"ABC"[index]}`, confidence !== null && ` · ${Math.round(100 * confidence)}% sure`),
      make("b", "", name(guess || "No answer")), make("span", "", name(explanation)));
    card.disabled = !guess || !owesAnswer(view);
    return make("li", "", card);
  });
}

function scores(view) {
  const answering = view.stage === "answering" && lastBuzz(view)?.side;
  return view.sides.map((side) => make("tr", side.side === answering ? "buzzed" : side.side === view.you && !screen ? "ours" : "",
    make("th", "text", name(side.name), make("small", "", side.system ? "system" : `${side.devices} playing `,
      moderator && side.devices > 0 && (view.stage === "lobby" || view.paused) && button("Remove", { action: "remove", target: side.side }, "quiet small"))),
    make("td", "score", side.points)));
}

// A phone follows the newest clue. Nobody scrolls a projector, so there the type shrinks to fit.
export function keepInSight() {
  for (let fit = 1; screen && fit > 0.4; fit -= 0.05) {
    room.style.setProperty("--fit", fit);
    if (room.getBoundingClientRect().bottom <= innerHeight) break;
  }
  const covered = $("question").getBoundingClientRect().bottom - $("status").parentElement.getBoundingClientRect().top;
  if (!screen && room.dataset.stage === "reading" && covered > 0) scrollBy(0, covered);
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
    $("pictures").scrollLeft = $("pictures").scrollWidth;
    keepInSight();
  };
  image.src = url;
  return make("figure", "", image);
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
  held.append(...positions.slice(held.children.length).map((position) => picture(view, position)));
}

function drawControls(view) {
  const between = { lobby: "Start the match", review: view.last ? "Finish" : "Next" }[view.stage];
  const timed = !between && view.stage !== "over";
  Object.assign($("next"), { hidden: !between, textContent: between ?? "" });
  $("skip").hidden = !timed;
  Object.assign($("pause"), { hidden: !timed && !view.paused, textContent: view.paused ? "Resume" : "Pause" });
  Object.assign($("door"), { hidden: view.stage === "over", textContent: view.door ? "Close to new players" : "Let new players in" });
  $("end").hidden = view.stage !== "review" || view.last;
  $("pause").dataset.action = view.paused ? "resume" : "pause";
  $("door").dataset.action = view.door ? "shut" : "open";
}

export function draw(view) {
  room.dataset.stage = view.stage;
  $("title").textContent = view.title ?? "";
  $("lobby").hidden = view.stage !== "lobby";
  $("sheet").hidden = view.stage !== "over";
  $("join").hidden = screen || !view.door || view.stage === "over" || (view.stage !== "lobby" && (!!view.you || moderator));
  $("join").querySelector("label").textContent = view.you ? `You are in ${mine(view).name}. Change team` : "Your team";
  fill("teams", view.sides.filter((side) => !side.system && side.side !== view.you)
    .map((side) => button(`Join ${side.name}`, { action: "join", team: side.name })));
  drawQuestion(view);
  $("answer-line").hidden = view.answer === undefined;
  $("answer-line").innerHTML = view.answer ?? ""; // The server has escaped all but its underlining.
  fill("suggestions", suggestions(view));
  fill("results", results(view));
  fill("scores", scores(view));
  $("status").textContent = status(view);
  $("answer").hidden = !owesAnswer(view);
  $("buzz").hidden = screen || !view.you || !view.tokens || view.stage === "review" || owesAnswer(view);
  $("buzz").disabled = !canBuzz(view);
  if (moderator) drawControls(view);
}
