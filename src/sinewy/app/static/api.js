// Talking to the server.

const GONE = "sinewy has closed; start it again in the terminal";
const ARRAYS = { u1: Uint8Array, f4: Float32Array, f8: Float64Array };

export const about = await (await fetch("/about")).json();

function revive(_, value) {
  const Kind = ARRAYS[value?.packed];
  if (!Kind) return value;
  const text = atob(value.as);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Kind(bytes.buffer);
}

/** Runs a job and gives its result. Aborting `task.signal` cancels it on the server too. */
export async function job(name, options = {}, task = {}) {
  let answer = {};
  try {
    const response = await fetch(`/jobs/${name}`, { method: "POST", body: JSON.stringify(options), signal: task.signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let pending = "";
    for (let part; !(part = await reader.read()).done; ) {
      const lines = part.value.split("\n");
      lines[0] = pending + lines[0];
      pending = lines.pop();
      for (const line of lines) answer = JSON.parse(line, revive);
      if (answer.stage) task.report?.(answer.stage, answer.done);
    }
    if (!response.ok) answer = JSON.parse(pending);
  } catch {
    task.signal?.throwIfAborted();
  }
  if (!("result" in answer)) throw new Error(answer.error ?? GONE);
  return answer.result;
}

/** Copies a file to the server. `fetch` cannot report how much has been sent. */
export function upload(file, task) {
  if (file.size > about.largest_upload) {
    const [size, limit] = [file.size, about.largest_upload].map((bytes) => bytes.toLocaleString("en"));
    return Promise.reject(new Error(`${file.name} has ${size} bytes; the limit is ${limit}`));
  }
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/files?${new URLSearchParams({ name: file.name })}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => task.report(`Opening ${file.name}`, event.loaded / event.total);
    request.onload = () => (request.status === 200 ? resolve(request.response) : reject(new Error(request.response?.error)));
    request.onerror = () => reject(new Error(`${file.name} could not be read (is it a folder?), or ${GONE}`));
    request.onabort = reject;
    task.signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

export function save(file) {
  Object.assign(document.createElement("a"), { href: file.url, download: file.name }).click();
}
