// Requests to the Python server, which does all the sampling and drawing.

const GONE = "mcmc-anim does not answer. Start it again with --live.";

// New work cancels only this tab's older work. A window's name outlasts a reload.
window.name ||= crypto.randomUUID();

/** The command's own one line, and the option that it is about, if any. */
export class Refusal extends Error {
  constructor({ error, option }) {
    super(error);
    this.option = option ?? null;
  }
}

export async function request(path, init = {}) {
  const response = await fetch(path, init).catch((error) => {
    throw error.name === "AbortError" ? error : new Refusal({ error: GONE });
  });
  if (!response.ok) {
    throw new Refusal(await response.json().catch(() => ({ error: response.statusText })));
  }
  return response;
}

export function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const message = JSON.stringify({ ...body, tab: window.name });
  return request(path, { method: "POST", headers, body: message, signal });
}

export async function upload(file) {
  const path = `picture?name=${encodeURIComponent(file.name)}`;
  return (await request(path, { method: "POST", body: file })).json();
}

let order = 0;

/** The lines of a film as they are drawn: its description, its frames, and its notes. */
async function* filmLines(state, slot, previewSide, signal) {
  order = Math.max(order + 1, Date.now()); // so that it still rises after a reload
  const response = await post("film", { state, slot, preview_side: previewSide, order }, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines.filter(Boolean).map((text) => JSON.parse(text))) {
      signal.throwIfAborted();
      if (line.error) throw new Refusal(line);
      yield line;
    }
  }
}

/**
 * Start a film. If it is refused over one of the `spare` options, go on without that option.
 * Returns the state that was accepted, the film's description, and the lines still to come.
 */
export async function openFilm(state, { slot, previewSide = null, signal, spare = [] }) {
  state = structuredClone(state);
  for (;;) {
    const lines = filmLines(state, slot, previewSide, signal);
    try {
      const { value: about } = await lines.next();
      if (!about) throw new DOMException("A newer film took over.", "AbortError");
      return { state, about, lines };
    } catch (error) {
      const blamed = error instanceof Refusal && blame(error, spare, state.options);
      if (!blamed) throw error;
      delete state.options[blamed];
    }
  }
}

/** A refusal over a clash belongs to one option, and its line may name the other. */
function blame(refusal, spare, options) {
  const flags = refusal.message.match(/--[a-z-]+/g) ?? [];
  const named = flags.map((flag) => flag.replace(/^--(no-)?/, "").replaceAll("-", "_"));
  return [refusal.option, ...named].find((name) => spare.includes(name) && name in options);
}
