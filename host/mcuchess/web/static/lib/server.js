// The connection to the server: its state by topic, its events, and our intents.

const RETRY_MS = [100, 500, 1000, 2000];
const PING_MS = 5000;
const PATIENCE_MS = { usually: 30000, onWaking: 3000 }; // For the answer to a ping.
const NOT_SENT = "The server cannot be reached, so nothing was sent.";
const CUT_OFF = "The connection dropped. Check whether that was done before you try again.";

/** The latest value of each topic. `connection` is ours: connecting, open, lost or refused. */
export const state = { connection: "connecting" };

/** A refusal, in words for the person. One that nobody catches is shown as a toast. */
export class Refusal extends Error {}

const watchers = new Set();
const events = new EventTarget();
const waiting = new Map();
let socket = null;
let lastId = 0;
let failures = 0;
let heardAt = 0;
let clockOffset = 0;

/** Call `draw` with the topics' values, now if all are known, and whenever one changes. */
export function watch(topics, draw, signal) {
  const watcher = { topics: [topics].flat(), draw };
  if (signal?.aborted) return;
  watchers.add(watcher);
  signal?.addEventListener("abort", () => watchers.delete(watcher));
  notify(watcher);
}

/** Call `hear` with the value of each such event. */
export function on(event, hear, signal) {
  events.addEventListener(event, ({ detail }) => hear(detail), { signal });
}

/** Send an intent. It is never sent twice, and never kept for a later connection. */
export function send(intent, values = {}) {
  if (socket?.readyState !== WebSocket.OPEN) return Promise.reject(new Refusal(NOT_SENT));
  const id = ++lastId;
  socket.send(JSON.stringify({ id, intent, arguments: values }));
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/** Send typed lines, with the position that this screen knows. Gives the lines of the reply. */
export function run(...lines) {
  return send("run", { lines, position: state.game?.position });
}

/** `fetch`, for uploads: any failure is a Refusal. */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Refusal(NOT_SENT);
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/** The server's `time.monotonic()`. */
export function serverSeconds() {
  return performance.now() / 1000 + clockOffset;
}

export function connect() {
  open();
  setInterval(() => checkAlive(PATIENCE_MS.usually), PING_MS);
  document.addEventListener("visibilitychange", () => checkAlive(PATIENCE_MS.onWaking));
}

function open() {
  const fresh = new WebSocket(`ws://${location.host}/socket`);
  socket = fresh;
  heardAt = Date.now();
  fresh.onmessage = ({ data }) => receive(JSON.parse(data));
  fresh.onclose = lose;
}

function receive(message) {
  heardAt = Date.now();
  if (message.state) {
    clockOffset = message.now - performance.now() / 1000;
    failures = 0;
    update(state.connection === "open" ? message.state : { ...message.state, connection: "open" });
  } else if (message.event) {
    events.dispatchEvent(new CustomEvent(message.event, { detail: message.value }));
  } else {
    const { resolve, reject } = waiting.get(message.id);
    waiting.delete(message.id);
    if ("error" in message) reject(new Refusal(message.error));
    else resolve(message.result);
  }
}

function update(changes) {
  Object.assign(state, changes);
  for (const watcher of watchers) {
    if (watcher.topics.some((topic) => topic in changes)) notify(watcher);
  }
}

function notify({ topics, draw }) {
  try {
    if (topics.every((topic) => topic in state)) draw(...topics.map((topic) => state[topic]));
  } catch (error) {
    reportError(error);
  }
}

/** A phone that has slept may hold a socket whose other end is long gone. */
function checkAlive(patience) {
  if (document.hidden || !socket || Date.now() - heardAt < PING_MS) return;
  const lastHeard = heardAt;
  send("ping").catch(() => {});
  setTimeout(() => socket && heardAt === lastHeard && lose(), patience);
}

async function lose() {
  socket.onclose = null;
  socket.onmessage = null;
  socket.close();
  socket = null;
  for (const { reject } of waiting.values()) reject(new Refusal(CUT_OFF));
  waiting.clear();
  // A refused WebSocket does not say why, and a plain request does.
  const response = failures ? await fetch("/", { method: "HEAD" }).catch(() => null) : null;
  update({ connection: response?.status === 403 ? "refused" : "lost" });
  setTimeout(open, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
}
