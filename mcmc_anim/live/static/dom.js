// Small helpers. Text only ever enters the page as textContent.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** Fill the space around a film with the colour of its corner, so that it shows no bars. */
export function extendPaper(image) {
  probe.clearRect(0, 0, 1, 1);
  probe.drawImage(image, 0, 0);
  const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
  image.style.setProperty("--paper", `rgb(${red} ${green} ${blue} / ${alpha / 255})`);
}
