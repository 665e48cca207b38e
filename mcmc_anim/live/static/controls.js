// One control for each option in the server's table.

import { byId, make } from "./dom.js";

// Which controls stand beside the target, and which come before the fold.
const LAYOUT = {
  logo: {
    source: ["text"],
    first: ["caption", "preset", "theme", "sampler", "duration"],
    absent: ["formula", "log_density", "range", "discrete"],
  },
  class: {
    source: ["formula", "log_density"],
    first: ["sampler", "step_size", "leaps", "jump_rate", "start"],
    absent: ["text"],
  },
};
const LABELS = { text: "Name", duration: "Length in seconds", log_density: "Or its log density" };
const EXAMPLES = { text: "Words to animate", formula: "exp(-x^2/2)", log_density: "-x^2/2", start: "x,y" };
// The useful part of each range. The box beside a slider takes any value.
const SLIDERS = {
  step_size: { min: -3, max: 0, step: 0.02, logarithmic: true },
  leaps: { min: 1, max: 50, step: 1 },
  jump_rate: { min: 0, max: 1, step: 0.01 },
};
const TYPING_PAUSE = 200; // milliseconds

const rounded = (number) => String(Number(number.toPrecision(3)));

class Control {
  #typing = null;

  constructor(option, onChange) {
    const { name, kind, help } = option;
    const words = name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
    this.option = option;
    this.input = this.#makeInput();
    Object.assign(this.input, { id: `option-${name}`, title: help });
    this.input.setAttribute("aria-describedby", `error-${name} help-${name}`);
    this.error = make("p", { id: `error-${name}`, className: "error", role: "alert" });
    this.element = make(
      "div",
      { id: `field-${name}`, className: `field ${kind}` },
      make("label", { htmlFor: this.input.id, textContent: LABELS[name] ?? words }),
      this.input,
      this.error,
      make("p", { id: `help-${name}`, className: "help", textContent: help }),
    );
    this.commit = () => {
      if (this.#typing === null) return;
      this.#stopTyping();
      onChange(name, this.#read());
    };
    this.input.oninput = () => {
      this.#stopTyping();
      this.#typing = setTimeout(this.commit, TYPING_PAUSE);
    };
    this.input.onchange = this.commit;
    if (name in SLIDERS) this.#addSlider(words, onChange);
  }

  #stopTyping() {
    clearTimeout(this.#typing);
    this.#typing = null;
  }

  #makeInput() {
    const { kind, choices, repeatable } = this.option;
    if (kind === "switch") return make("input", { type: "checkbox" });
    if (kind === "choice") {
      return make("select", {}, new Option("", ""), ...choices.map((name) => new Option(name)));
    }
    if (repeatable) return make("textarea", { rows: 1 });
    return make("input", { type: "text", spellcheck: false, autocomplete: "off" });
  }

  #addSlider(label, onChange) {
    const { min, max, step, logarithmic } = SLIDERS[this.option.name];
    this.slider = make("input", { type: "range", min, max, step, ariaLabel: `${label} slider` });
    this.slider.id = `slider-${this.option.name}`;
    this.slider.oninput = () => {
      const position = this.slider.valueAsNumber;
      this.input.value = rounded(logarithmic ? 10 ** position : position);
      onChange(this.option.name, this.input.value);
    };
    // After a drag, the arrow keys step through the film again.
    this.slider.onpointerup = () => byId("theatre").focus({ preventScroll: true });
    this.input.before(this.slider);
    this.element.classList.add("slider");
  }

  /** The value as the server takes it, or undefined for the default. */
  #read() {
    if (this.option.kind === "switch") return this.input.checked;
    if (!this.input.value.trim()) return undefined;
    if (this.option.repeatable) return this.input.value.split("\n").filter(Boolean);
    return this.input.value;
  }

  /** Show the value that the user set, or else the one in force, as a hint. */
  show(value, inForce) {
    if (this.#typing !== null) return;
    const { name, kind } = this.option;
    inForce ??= this.option.default;
    const hint = typeof inForce === "number" ? rounded(inForce) : String(inForce ?? "");
    const text = [value ?? []].flat().join("\n");
    if (kind === "switch") {
      this.input.checked = Boolean(value ?? inForce);
    } else if (kind === "choice") {
      const entries = this.input.options;
      entries[0].textContent = hint && !text ? `${hint} (default)` : "default";
      // The command line may have given a list, such as mh,hmc.
      if (![...entries].some((entry) => entry.value === text)) entries.add(new Option(text));
      this.input.value = text;
    } else {
      this.input.placeholder = EXAMPLES[name] ?? (hint || (kind === "number" ? "auto" : ""));
      const typed = [this.#read() ?? []].flat().join("\n");
      if (typed !== text) this.input.value = text;
    }
    if (this.slider) this.#moveSlider(text || hint);
  }

  #moveSlider(text) {
    const number = parseFloat(text);
    this.slider.ariaValueText = text || "auto";
    if (Number.isNaN(number)) return;
    this.slider.value = SLIDERS[this.option.name].logarithmic ? Math.log10(number) : number;
  }

  setError(message) {
    this.error.textContent = message;
    this.input.ariaInvalid = String(Boolean(message));
  }
}

export class Controls {
  constructor(options, onChange) {
    this.all = new Map(options.map((option) => [option.name, new Control(option, onChange)]));
  }

  arrange(job) {
    const { source, first, absent } = LAYOUT[job];
    const elements = (names) => names.flatMap((name) => this.all.get(name)?.element ?? []);
    const placed = [...source, ...first, ...absent];
    const rest = [...this.all.keys()].filter((name) => !placed.includes(name));
    const groups = Map.groupBy(rest, (name) => this.all.get(name).option.group);
    const fieldset = ([group, names]) =>
      make(
        "fieldset",
        {},
        make("legend", { textContent: group }),
        make("div", { className: "fields" }, ...elements(names)),
      );
    byId("source-controls").replaceChildren(...elements(source));
    byId("first-controls").replaceChildren(...elements(first));
    byId("other-controls").replaceChildren(...[...groups].map(fieldset));
    this.source = source;
  }

  /** Show the options that apply to the film described. One that is set can always be unset. */
  show(options, about) {
    for (const [name, control] of this.all) {
      const applies = !about || about.applies.includes(name);
      control.element.hidden = !(applies || name in options || this.source.includes(name));
      control.show(options[name], about?.values[name]);
    }
  }

  clearErrors() {
    for (const control of this.all.values()) control.setError("");
  }

  /** Put a line beside an option's control. Returns false if the page has no such control. */
  showError(name, message) {
    const control = this.all.get(name);
    if (!control?.element.isConnected) return false;
    control.element.hidden = false;
    control.setError(message);
    if (byId("more").contains(control.element)) byId("more").open = true;
    return true;
  }
}
