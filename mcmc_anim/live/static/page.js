// The page's state, and what a change to it sets going.

import { Controls } from "./controls.js";
import { byId, make } from "./dom.js";
import { openFilm, request, upload } from "./server.js";
import { Take } from "./take.js";
import { Theatre } from "./theatre.js";
import { Wall } from "./wall.js";

const JOBS = ["logo", "class"];
const LESSON = { style: "explain", textbook: true, size: "960x540" };
const FIRST_TARGET = "banana";
const WEB_PRESETS = ["banner", "card", "emoji"];
const FORMULAS = ["formula", "log_density"];
// After a change to one of these, options that no longer apply are dropped without an error.
const DECISIVE = ["sampler", "style", "preset"];
const NEVER_DROPPED = ["seed", "text", "caption", ...FORMULAS];

const schema = await (await request("schema")).json();
const page = restored() ?? firstPage();
const good = structuredClone(page.states); // each job's last state that gave a film
let about = null; // the description of the film on show
let work = new AbortController();

const controls = new Controls(schema.options, change);
const theatre = new Theatre((point) => change("start", point.join(",")));
const wall = new Wall(byId("wall"), schema.styles, openLook);
const take = new Take(schema.formats, (format) => {
  page.format = format;
  save();
  take.offer(good[page.job], about, format);
  if (isForTheWeb()) take.weigh();
});

function firstPage() {
  const { options } = schema.start;
  const { seed } = options;
  const states = {
    logo: { options: { seed }, picture: null },
    class: { options: { ...LESSON, formula: FIRST_TARGET, seed }, picture: null },
  };
  const job = FORMULAS.some((name) => name in options) ? "class" : "logo";
  if (job === "class") states.class.options = { ...LESSON, ...options };
  else states.logo = schema.start;
  return { job, states, opened: "style" in options, format: schema.formats[0] };
}

function restored() {
  try {
    const saved = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    const whole = JOBS.includes(saved.job) && JOBS.every((job) => saved.states[job].options.seed);
    return whole ? saved : null;
  } catch {
    return null;
  }
}

function save() {
  history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify({ ...page, states: good }))}`);
}

const state = () => page.states[page.job];
const showsWall = () => page.job === "logo" && !page.opened;

function hasTarget() {
  const { picture, options } = state();
  if (picture || schema.has_draws) return true;
  return ["text", ...FORMULAS].some((name) => name in options);
}

function isForTheWeb() {
  const { preset, background } = good[page.job].options;
  return WEB_PRESETS.includes(preset) || background === "transparent";
}

function spareOptions(kept) {
  const needed = [kept, ...NEVER_DROPPED];
  if (page.job === "class") needed.push("style");
  return Object.keys(state().options).filter((name) => !needed.includes(name));
}

function change(name, value) {
  const { options } = state();
  if (name === "seed") value ??= schema.start.options.seed; // without one, no command repeats
  if (value === undefined) delete options[name];
  else options[name] = value;

  if (FORMULAS.includes(name) && value !== undefined) {
    // A new target replaces the old one, and the old start means nothing in it.
    for (const old of [...FORMULAS, "start"]) if (old !== name) delete options[old];
  }
  if (name === "duration") delete options.frames;
  if (name === "frames") delete options.duration;
  // The last sampler may have had no textbook form.
  if (name === "sampler" && page.job === "class") options.textbook ??= true;
  draw(name);
}

/** Ask for the film of the current state, and give up all older work. */
async function draw(changed = null, spare = DECISIVE.includes(changed) ? spareOptions(changed) : []) {
  work.abort();
  work = new AbortController();
  const { signal } = work;
  controls.show(state().options, about);
  if (!hasTarget()) {
    if (page.job === "logo") accept(state(), null);
    return;
  }
  // For the wall, this film only checks the options and describes them.
  const main = new AbortController();
  signal.addEventListener("abort", () => main.abort());
  byId("result").ariaBusy = "true";
  try {
    const film = await openFilm(state(), { slot: "main", signal: main.signal, spare });
    accept(film.state, film.about);
    if (showsWall()) {
      main.abort();
      await wall.draw(film.state, spareOptions("style"), signal);
    } else {
      const notes = await theatre.play(film.about, film.lines);
      byId("notes").textContent = [notes].flat().join(" ");
      if (isForTheWeb()) take.weigh();
    }
  } catch (error) {
    if (!signal.aborted) showError(error, changed);
  }
  if (!signal.aborted) byId("result").ariaBusy = "false";
}

function accept(accepted, description) {
  page.states[page.job] = accepted;
  good[page.job] = structuredClone(accepted);
  about = description;
  controls.clearErrors();
  for (const id of ["error-film", "error-picture", "notes"]) byId(id).textContent = "";
  if (about) take.offer(good[page.job], about, page.format);
  showPage();
  save();
}

function showError({ option, message }, changed) {
  controls.clearErrors();
  const name = option ?? changed;
  if (name === "picture") byId("error-picture").textContent = message;
  else if (!controls.showError(name, message)) byId("error-film").textContent = message;
}

function showPage() {
  const { options } = state();
  controls.show(options, about);
  byId("welcome").hidden = page.job !== "logo" || hasTarget();
  byId("looks").hidden = !about || !showsWall();
  byId("opened").hidden = !about || showsWall();
  byId("take").hidden = !about;
  byId("screens").classList.toggle("on-pages", isForTheWeb());
  byId("pause-looks").textContent = wall.playing ? "Pause" : "Play";
  for (const button of byId("targets").children) {
    button.ariaPressed = String(button.textContent === options.formula);
  }
  if (about) {
    const { sampler, style } = { ...about.values, ...options };
    const target = options.formula ?? options.log_density;
    const title = page.job === "logo" ? `${style}, by ${sampler}` : `Sampling ${target} with ${sampler}`;
    byId("title").textContent = title;
    byId("film").ariaLabel = `The film: ${title}`;
  }
}

function openJob(job) {
  page.job = job;
  about = null;
  for (const name of JOBS) {
    byId(`tab-${name}`).ariaSelected = String(name === job);
    byId(`tab-${name}`).tabIndex = name === job ? 0 : -1;
  }
  byId("job").setAttribute("aria-labelledby", `tab-${job}`);
  for (const part of document.querySelectorAll("[data-job]")) part.hidden = part.dataset.job !== job;
  controls.arrange(job);
  controls.clearErrors();
  theatre.clear();
  wall.clear();
  showPage();
  draw(null, job === "class" ? ["textbook"] : []);
}

function openLook(style) {
  page.opened = true;
  wall.clear();
  theatre.clear();
  showPage();
  byId("theatre").focus();
  change("style", style);
}

function openWall() {
  page.opened = false;
  theatre.clear();
  showPage();
  byId("wall").firstChild.focus();
  draw();
}

function setPicture(picture) {
  page.states.logo.picture = picture?.id ?? null;
  byId("picture-name").textContent = picture?.name ?? "Add a logo";
  byId("remove").hidden = !picture;
}

async function takeFile(file) {
  if (!file) return;
  if (page.job !== "logo") openJob("logo");
  try {
    setPicture(await upload(file));
    draw("picture");
  } catch (error) {
    byId("error-picture").textContent = error.message;
  }
}

function listenForPictures() {
  byId("choose").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    takeFile(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  };
  byId("remove").onclick = () => {
    setPicture(null);
    byId("choose").focus();
    draw();
  };
  document.onpaste = (event) => takeFile(event.clipboardData.files[0]);
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  };
  document.ondragleave = () => document.body.classList.remove("dragging");
  document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    takeFile(event.dataTransfer.files[0]);
  };
}

/** A saved picture is gone if the server has since forgotten it. */
async function findPicture(id) {
  if (!id) return null;
  try {
    return { id, ...(await (await request(`picture/${encodeURIComponent(id)}`)).json()) };
  } catch {
    return null;
  }
}

for (const job of JOBS) {
  const other = JOBS.find((name) => name !== job);
  byId(`tab-${job}`).onclick = () => openJob(job);
  byId(`tab-${job}`).onkeydown = ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    openJob(other);
    byId(`tab-${other}`).focus();
  };
}
for (const name of schema.targets) {
  byId("targets").append(make("button", { textContent: name, onclick: () => change("formula", name) }));
}
byId("back").onclick = openWall;
byId("pause-looks").onclick = () => {
  wall.setPlaying(!wall.playing);
  showPage();
};
listenForPictures();
setPicture(await findPicture(page.states.logo.picture));
openJob(page.job);
