// A phone's live screen. An <img> could show it, but would not tell when the stream has ended.
import { h } from "../lib/dom.js";

const retryMs = 3000;

/**
 * Yields the newest whole picture of what has come, so a page that falls behind skips frames.
 * @param {ReadableStream<Uint8Array>} body
 */
async function* pictures(body) {
  const [reader, text] = [body.getReader(), new TextDecoder("latin1")];
  let rest = new Uint8Array();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const joined = new Uint8Array(rest.length + read.value.length);
    joined.set(rest);
    joined.set(read.value, rest.length);
    rest = joined;
    let newest;
    for (let head; (head = /Content-Length: (\d+)\r\n\r\n/.exec(text.decode(rest.subarray(0, 200))));) {
      const start = head.index + head[0].length;
      const end = start + Number(head[1]);
      if (end > rest.length) break;
      [newest, rest] = [rest.subarray(start, end), rest.subarray(end)];
    }
    if (newest) yield new Blob([newest]);
  }
}

/**
 * A canvas that is hidden while there is no video. It asks for none while the page is out of sight.
 * @param {string} address
 * @param {AbortSignal} signal
 */
export function video(address, signal) {
  const canvas = h("canvas", { hidden: true, role: "img", "aria-label": "The live screen" });
  async function play() {
    const stop = new AbortController();
    try {
      const response = await fetch(address, { signal: AbortSignal.any([signal, stop.signal]) });
      if (!response.ok || !response.body) return;
      for await (const picture of pictures(response.body)) {
        const bitmap = await createImageBitmap(picture);
        [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
        canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
        bitmap.close();
        canvas.hidden = false;
        if (document.hidden) return;
      }
    } finally {
      stop.abort();
      canvas.hidden = true;
    }
  }
  (async () => {
    while (!signal.aborted) {
      if (!document.hidden) await play().catch(() => {}); // still pictures take its place
      await new Promise((resolve) => setTimeout(resolve, document.hidden ? 500 : retryMs));
    }
  })();
  return canvas;
}
