// The room's connection to the server: events in, moves out, and both carry on after a break.
const RETRY_MS = 1000;
const SILENCE_MS = 12000; // The server says something at least every five seconds.
const shared = "SharedWorker" in window;

export function connect({ url, worker, key }, { onView, onTokens, onLine }) {
  const options = { name: url.replace(/[^/]+\/$/, "") };
  let port, watchdog, viewed;
  const reopenIn = (delay) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      onLine(false);
      open();
    }, delay);
  };
  function close() {
    clearTimeout(watchdog);
    port?.postMessage(null);
    if (shared) port?.close();
    else port?.terminate();
  }
  function open() {
    close();
    // With no worker to share, a tab that is out of sight gives its connection up.
    if (!shared && document.hidden) return;
    port = shared ? new SharedWorker(worker, options).port : new Worker(worker, options);
    viewed = false;
    port.onmessage = ({ data: { name, data } }) => {
      onLine(name !== "error");
      reopenIn(name === "error" ? RETRY_MS : SILENCE_MS);
      if (name === "view") onView(JSON.parse(data));
      viewed ||= name === "view";
      if (name === "tokens" && viewed) onTokens(JSON.parse(data));
    };
    port.postMessage(key);
    reopenIn(SILENCE_MS);
  }
  addEventListener("online", open);
  addEventListener("pagehide", close);
  addEventListener("pageshow", (event) => event.persisted && open());
  if (!shared) document.addEventListener("visibilitychange", open);
  open();
}

// Resolves to the server's refusal, if any. A move names its step, so it is safe to send again.
export async function send(url, csrf, move, stillWanted) {
  const request = { method: "POST", headers: { "X-CSRFToken": csrf }, body: new URLSearchParams(move) };
  do {
    const patience = new AbortController();
    setTimeout(() => patience.abort(), SILENCE_MS);
    const reply = await fetch(`${url}move`, { ...request, signal: patience.signal }).catch(() => null);
    if (reply?.ok) return null;
    if (reply && reply.status < 500) {
      const refusal = await reply.json().catch(() => ({ errors: ["that was refused; reload the page"] }));
      return { status: reply.status, cause: refusal.errors.join("; ") };
    }
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  } while (stillWanted());
  return null;
}
