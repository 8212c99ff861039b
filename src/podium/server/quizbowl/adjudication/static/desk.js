// The adjudication desk's keys. Each one presses a button that a mouse could.
const SAME_PRESS_MS = 400;
const cases = [...document.querySelectorAll(".decision")];
const wanted = document.getElementById(new URLSearchParams(location.search).get("at"));
(wanted ?? cases[0])?.focus({ preventScroll: true });
wanted?.scrollIntoView({ block: "center" });

// A form that is on its way is the only one. The page comes back alive from the browser's history.
let sent = false;
addEventListener("pageshow", () => (sent = false));
document.addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = true;
});

// The second half of a double press or click can arrive on the next page, and so on the next case.
function isEcho(press) {
  const [before, at] = JSON.parse(sessionStorage.getItem("desk-press")) ?? [];
  const echo = press === before && Date.now() - at < SAME_PRESS_MS;
  if (!echo) sessionStorage.setItem("desk-press", JSON.stringify([press, Date.now()]));
  return echo;
}

document.addEventListener("click", (event) => {
  const key = event.target.closest("[data-key]")?.dataset.key;
  if (key && key !== "u" && (sent || isEcho(key))) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const current = document.activeElement.closest(".decision");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches(".decision input")) {
    // In a field, Enter would press the first button, and so accept without being told to.
    if (event.key === "Enter" || event.key === "Escape") {
      event.preventDefault();
      current.focus();
    }
    return;
  }
  const step = { j: 1, k: -1 }[event.key];
  if (step) {
    cases[cases.indexOf(current) + step]?.focus();
  } else if (event.key === "e") {
    event.preventDefault();
    current?.querySelector("[name=reason]:not([type=hidden])").focus();
  } else if (["a", "r", "c", "u"].includes(event.key) && !event.repeat) {
    (event.key === "u" ? document : current)?.querySelector(`[data-key="${event.key}"]`)?.click();
  }
});
