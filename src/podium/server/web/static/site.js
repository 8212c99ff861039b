// Beside each UTC time, the reader's own, where that differs.
function addLocalTimes() {
  const format = new Intl.DateTimeFormat(undefined, {
    month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
  });
  for (const time of document.querySelectorAll("time:not(:has(.local))")) {
    const moment = new Date(time.dateTime);
    if (moment.getTimezoneOffset() === 0) continue;
    const local = Object.assign(document.createElement("span"), { className: "local" });
    local.textContent = `(${format.format(moment)})`;
    time.append(" ", local);
  }
}
addLocalTimes();
document.addEventListener("htmx:afterSwap", addLocalTimes);

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A browser can bring a page back as it was left, with an old quota and a form that has been sent.
addEventListener("pageshow", (event) => {
  if (event.persisted && document.getElementById("live")) location.reload();
});

// Once a session has ended, a refresh gets the sign-in page, which has none of the parts to swap.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id === "live" && new URL(detail.xhr.responseURL).searchParams.has("next")) location.reload();
});
