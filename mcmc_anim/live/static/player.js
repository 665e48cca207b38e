// Plays the frames of one film in some canvases, while later frames are still arriving.

import { decode, paint } from "./paint.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Player {
  frames = [];
  index = 0;
  complete = false;
  playing = !stillness.matches;
  #asked = 0;
  #painted = 0;
  #timer = null;
  #untouched = true;

  constructor(canvases, onChange = () => {}) {
    this.canvases = canvases;
    this.onChange = onChange;
  }

  /** Play a stream of lines and return its notes. The old film stays until a new frame comes. */
  async load(lines) {
    let first = true;
    for await (const line of lines) {
      if (line.done) {
        this.complete = true;
        // Someone who wants no motion is shown the finished picture.
        if (stillness.matches && this.#untouched) this.#show(this.frames.length - 1);
        this.#resume();
        return line.notes ?? [];
      }
      if (first) {
        this.#rewind();
        first = false;
      }
      this.frames[line.frame] = line;
      if (line.frame === this.index) this.#show(this.index);
      this.#resume();
    }
    return [];
  }

  clear() {
    this.#rewind();
    for (const canvas of this.canvases) canvas.removeAttribute("data-painted");
  }

  #rewind() {
    this.#painted = ++this.#asked; // frames still being decoded belong to the old film
    this.#halt();
    this.frames = [];
    this.index = 0;
    this.complete = false;
    this.#untouched = !this.playing;
  }

  setPlaying(playing) {
    this.playing = playing;
    this.#untouched = false;
    this.#halt();
    this.#resume();
  }

  seek(index) {
    this.setPlaying(false);
    this.#show(Math.max(0, Math.min(index, this.frames.length - 1)));
  }

  /** Go to the next (+1) or previous (-1) proposal or verdict, or frame if the film has none. */
  step(direction) {
    let index = this.index + direction;
    if (this.frames.some((frame) => frame.stop)) {
      while (this.frames[index] && !this.frames[index].stop) index += direction;
    }
    this.seek(index);
  }

  #show(index) {
    if (!this.frames[index]) return;
    this.index = index;
    this.#paint(this.frames[index]);
    this.onChange();
  }

  async #paint(frame) {
    const turn = ++this.#asked;
    const bitmap = await decode(frame.image);
    if (turn > this.#painted) {
      this.#painted = turn;
      for (const canvas of this.canvases) paint(canvas, bitmap);
    }
    bitmap.close();
  }

  #halt() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }

  #resume() {
    this.onChange();
    const frame = this.frames[this.index];
    if (!this.playing || !frame || this.#timer !== null) return;
    this.#timer = setTimeout(() => this.#advance(), 1000 * frame.seconds);
  }

  #advance() {
    this.#timer = null;
    if (this.frames[this.index + 1]) this.#show(this.index + 1);
    else if (this.complete) this.#show(0);
    else return; // the next frame's arrival resumes the film
    this.#resume();
  }
}
