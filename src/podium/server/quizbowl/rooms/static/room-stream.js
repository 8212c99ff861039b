// A worker that holds one event stream for all of a browser's tabs. Over HTTP/1.1 a browser gives
// a site six connections, so a stream for each tab would leave none for anything else.
const watching = new Map(); // Each tab's port, and the key of the screen that it shows.
let source, timer;

function open() {
  source?.close();
  const keys = [...new Set(watching.values())].reverse();
  if (!keys.length) return;
  source = new EventSource(`${self.name}${keys.join("_")}/events`);
  for (const name of ["view", "tokens", "alive"]) {
    source.addEventListener(name, ({ lastEventId, data }) => {
      for (const [port, key] of watching) if (key === lastEventId) port.postMessage({ name, data });
    });
  }
  // EventSource gives up for good on a proxy's 502, so it is the tabs that ask again.
  source.onerror = () => {
    source.close();
    for (const port of watching.keys()) port.postMessage({ name: "error" });
  };
}

function serve(port) {
  port.onmessage = ({ data: key }) => {
    if (key) watching.set(port, key);
    else watching.delete(port);
    timer ??= setTimeout(() => {
      timer = undefined;
      open();
    }, 20);
  };
}

if ("onconnect" in self) self.onconnect = (event) => serve(event.ports[0]);
else serve(self);
