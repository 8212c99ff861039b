// The adjudication desk's keys. Each one presses a button that a mouse could.
const cases = [...document.querySelectorAll(".decision")];
cases[0]?.focus({ preventScroll: true });

document.addEventListener("keydown", (event) => {
  const current = document.activeElement.closest(".decision");
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input")) {
    // In a field, Enter would press the first button, and so accept without being told to.
    if (event.key === "Enter" || event.key === "Escape") {
      event.preventDefault();
      current?.focus();
    }
    return;
  }
  const step = { j: 1, k: -1 }[event.key];
  if (step) {
    cases[cases.indexOf(current) + step]?.focus();
  } else if (event.key === "e") {
    event.preventDefault();
    current?.elements.reason.focus();
  } else if (["a", "r", "u"].includes(event.key)) {
    (event.key === "u" ? document : current)?.querySelector(`[data-key="${event.key}"]`)?.click();
  }
});
