// What the user takes away: the file, and the command that makes exactly that file.

import { byId, make } from "./dom.js";
import { post } from "./server.js";

const SIZE_DELAY = 600; // milliseconds of rest before a whole file is made only to weigh it
const COPIED_DELAY = 1500;

function sizeInWords(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(2)} MB`;
}

function fileName(response) {
  const header = response.headers.get("Content-Disposition");
  const encoded = header.match(/filename\*=utf-8''([^;]+)/i);
  return encoded ? decodeURIComponent(encoded[1]) : header.match(/filename="?([^";]+)/)[1];
}

export class Take {
  #work = new AbortController();

  constructor(formats, onFormat) {
    byId("format").append(...formats.map((name) => new Option(name.toUpperCase(), name)));
    byId("format").onchange = (event) => onFormat(event.target.value);
    byId("download").onclick = () => this.#download();
    byId("copy").onclick = async () => {
      getSelection().selectAllChildren(byId("command"));
      await navigator.clipboard.writeText(byId("command").textContent);
      byId("copy").textContent = "Copied";
      setTimeout(() => (byId("copy").textContent = "Copy"), COPIED_DELAY);
    };
  }

  /** Offer the last good film in a format. */
  async offer(state, about, format) {
    this.#work.abort();
    this.#work = new AbortController();
    this.order = { state, format };
    this.pixels = `${about.width} × ${about.height}`;
    byId("format").value = format;
    byId("facts").textContent = this.pixels;
    byId("error-download").textContent = "";
    try {
      const response = await post("command", this.order, this.#work.signal);
      const words = (await response.json()).command.split(/(?<= )/);
      byId("command").replaceChildren(...words.map((word) => make("span", { textContent: word })));
    } catch (error) {
      if (error.name !== "AbortError") byId("command").textContent = "";
      this.#report(error);
    }
  }

  async weigh() {
    const { signal } = this.#work;
    await new Promise((resolve) => setTimeout(resolve, SIZE_DELAY));
    try {
      const response = await post("size", this.order, signal);
      this.#showSize((await response.json()).bytes);
    } catch (error) {
      this.#report(error);
    }
  }

  async #download() {
    const button = byId("download");
    if (button.ariaBusy === "true") return;
    const { order } = this;
    Object.assign(button, { ariaBusy: "true", textContent: "Drawing…" });
    try {
      const response = await post("download", order);
      const file = await response.blob();
      const link = make("a", { href: URL.createObjectURL(file), download: fileName(response) });
      link.click();
      URL.revokeObjectURL(link.href);
      if (order === this.order) this.#showSize(file.size);
    } catch (error) {
      this.#report(error);
    }
    Object.assign(button, { ariaBusy: "false", textContent: "Download" });
  }

  #showSize(bytes) {
    byId("facts").textContent = `${this.pixels} · ${sizeInWords(bytes)}`;
  }

  #report(error) {
    if (error.name !== "AbortError") byId("error-download").textContent = error.message;
  }
}
