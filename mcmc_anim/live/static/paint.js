// Frames go on canvases, and each bitmap is freed at once. A browser keeps what an <img> has shown
// in its cache, which grew by hundreds of megabytes over a thousand changes.

const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

export function decode(dataUrl) {
  const text = atob(dataUrl.slice(dataUrl.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return createImageBitmap(new Blob([bytes]));
}

export function paint(canvas, bitmap) {
  const { width, height } = bitmap;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0);

  // The space around the film takes the colour of its corner, so that it shows no bars.
  probe.clearRect(0, 0, 1, 1);
  probe.drawImage(bitmap, 0, 0);
  const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
  canvas.style.setProperty("--paper", `rgb(${red} ${green} ${blue} / ${alpha / 255})`);
  canvas.setAttribute("data-painted", "");
}
