// The wall: the same target playing in every look.

import { make } from "./dom.js";
import { Player } from "./player.js";
import { openFilm } from "./server.js";

const PREVIEW_SIDE = 320;
const AT_ONCE = 3; // of a browser's six connections, some must stay free for other requests

export class Wall {
  constructor(element, styles, onOpen) {
    this.looks = styles.map((style) => {
      const canvas = make("canvas", { ariaHidden: "true" });
      const error = make("span", { className: "error" });
      const button = make(
        "button",
        { className: "look", id: `look-${style}`, onclick: () => onOpen(style) },
        make("span", { className: "picture" }, canvas),
        make("span", { className: "name", textContent: style }),
        error,
      );
      element.append(button);
      return { style, error, player: new Player([canvas]) };
    });
  }

  get playing() {
    return this.looks[0].player.playing;
  }

  setPlaying(playing) {
    for (const { player } of this.looks) player.setPlaying(playing);
  }

  clear() {
    for (const { player, error } of this.looks) {
      player.clear();
      error.textContent = "";
    }
  }

  /** Draw every look of a state. A look goes without the `spare` options that it cannot use. */
  async draw(state, spare, signal) {
    this.clear();
    const waiting = [...this.looks];
    const work = async () => {
      while (waiting.length && !signal.aborted) {
        const { style, player, error } = waiting.shift();
        const styled = { ...state, options: { ...state.options, style } };
        const how = { slot: `look-${style}`, previewSide: PREVIEW_SIDE, signal, spare };
        try {
          await player.load((await openFilm(styled, how)).lines);
        } catch (problem) {
          if (!signal.aborted) error.textContent = problem.message;
        }
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  }
}
