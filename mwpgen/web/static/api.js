// Calls to the JSON API. Each throws an Error whose message is fit to show.

const GONE = "mwpgen is not answering. Start it again with “mwpgen serve”, then try again.";
const MAX_FILE = 2_500_000; // In base64 this still fits the server's limit on a request.

export async function request(path, body, signal) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { ...options, signal }).catch(gone);
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const call = async (path, body) => (await request(path, body)).json();

/** Hands each event to `onEvent`, and returns the last, which holds the result. */
export async function stream(path, body, signal, onEvent) {
  const reader = (await request(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(gone);
    if (done) gone();
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.event === "error") throw new Error(event.error);
      if (event.event === "done") return event;
      onEvent(event);
    }
  }
}

/** A chosen file as the API takes it. */
export async function upload(file) {
  if (file.size > MAX_FILE) throw new Error(`${file.name} is too large: the limit is ${MAX_FILE / 1e6} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

function gone() {
  throw new Error(GONE);
}
