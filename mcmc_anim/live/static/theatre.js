// The opened film: its buttons, its keys, and clicks on its plot.

import { byId } from "./dom.js";
import { Player } from "./player.js";

// A presenter's clicker sends either the arrows or the page keys.
const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

export class Theatre {
  about = null;

  constructor(onStart) {
    const player = new Player([byId("film"), byId("film-dark")], () => this.#showPosition());
    this.player = player;
    byId("play").onclick = () => player.setPlaying(!player.playing);
    byId("previous").onclick = () => player.step(-1);
    byId("next").onclick = () => player.step(1);
    byId("scrub").oninput = (event) => player.seek(event.target.valueAsNumber);
    byId("full-screen").onclick = () => {
      if (document.fullscreenElement) document.exitFullscreen();
      else byId("theatre").requestFullscreen();
      byId("theatre").focus(); // so that the space bar pauses, and does not press this button
    };
    byId("film").onclick = (event) => {
      const point = this.#pointAt(event);
      if (point) onStart(point.map((value) => Number(value.toPrecision(4))));
    };
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  clear() {
    this.player.clear();
  }

  play(about, lines) {
    this.about = about;
    byId("film").classList.toggle("plot", this.#takesStart());
    return this.player.load(lines);
  }

  #takesStart() {
    return Boolean(this.about?.plot) && this.about.applies.includes("start");
  }

  #showPosition() {
    const { index, frames, playing, complete } = this.player;
    const count = complete ? frames.length : Math.max(frames.length, this.about?.frames ?? 1);
    byId("play").textContent = playing ? "Pause" : "Play";
    byId("scrub").max = count - 1;
    byId("scrub").value = index;
    byId("position").textContent = `${index + 1} / ${count}`;
  }

  #press(event) {
    const { key, target } = event;
    if (byId("opened").hidden || event.altKey || event.ctrlKey || event.metaKey) return;
    // Fields keep the keys that they need, but a clicker must work after a slider was moved.
    const inField = target.matches("input:not(#scrub), select, textarea, [role=tab]");
    const usesSpace = target.matches("button, summary, select, textarea, input:not([type=range])");
    if (key in STEPS && (key.startsWith("Page") || !inField)) {
      this.player.step(STEPS[key]);
    } else if (key === " " && !usesSpace) {
      this.player.setPlaying(!this.player.playing);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** The target's own coordinates under the pointer, or null outside the plot. */
  #pointAt({ clientX, clientY }) {
    if (!this.#takesStart()) return null;
    const { width, height, plot } = this.about;
    const [left, top, right, bottom] = plot.box;
    // The film is centred in its element, and scaled to fit.
    const shown = byId("film").getBoundingClientRect();
    let scale = Math.min(shown.width / width, shown.height / height);
    if (byId("screens").classList.contains("on-pages")) scale = Math.min(scale, 1);
    const x = width / 2 + (clientX - shown.left - shown.width / 2) / scale;
    const y = height / 2 + (clientY - shown.top - shown.height / 2) / scale;
    if (x < left || x > right || y < top || y > bottom) return null;
    const between = ([from, to], share) => from + share * (to - from);
    const point = [between(plot.x, (x - left) / (right - left))];
    if (plot.y) point.push(between(plot.y, (y - top) / (bottom - top)));
    return point;
  }
}
