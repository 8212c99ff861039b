// The room's connection to the server: events in, moves out, and both carry on after a break.
const RETRY_MS = 1000;
const SILENCE_MS = 12000; // The server says something at least every five seconds.

export function connect(url, { onView, onTokens, onLine }) {
  let source, watchdog;
  const reopenIn = (delay) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(open, delay);
  };
  function open() {
    if (source && source.readyState !== EventSource.CLOSED) onLine(false);
    source?.close();
    source = new EventSource(`${url}events`);
    reopenIn(SILENCE_MS);
    for (const [name, handle] of Object.entries({ view: onView, tokens: onTokens, alive() {} })) {
      source.addEventListener(name, (event) => {
        reopenIn(SILENCE_MS);
        onLine(true);
        handle(JSON.parse(event.data));
      });
    }
    // EventSource gives up for good on a proxy's 502, so it is always opened again from here.
    source.onerror = () => {
      source.close();
      onLine(false);
      reopenIn(RETRY_MS);
    };
  }
  addEventListener("online", open);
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
