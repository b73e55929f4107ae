// Starts Pyodide inside a worker, from the files that the page has downloaded.
const TYPES = { js: "text/javascript", mjs: "text/javascript", wasm: "application/wasm" };
const LATE_DOWNLOAD_MS = 120_000;
const LENGTH_BYTES = 4;
/** Python's `js` module. Libraries look in it for the browser's own objects, which a snapshot could not hold. */
const SEEN_BY_PYTHON = { AbortController, AbortSignal, Array, Error, JSON, Map, Object, Promise, Set, TextDecoder, TextEncoder, Uint8Array };

let failure;

/** Throws if a library could not be downloaded while Python ran. What Python made of that is not to be believed. */
export function checkDownloads() {
  if (failure) throw failure;
}

/** The build compresses the files itself, as not every host does. */
async function unpacked({ name, blob, gzipped }) {
  const body = gzipped ? blob.stream().pipeThrough(new DecompressionStream("gzip")) : blob;
  return new Response(body, { headers: { "Content-Type": TYPES[name.split(".").pop()] ?? "" } }).blob();
}

/** An address from which the module `name` can be imported, with those that it imports from beside it. */
async function addressOf(name, blobs) {
  let text = await blobs[name].text();
  for (const [clause, other] of text.matchAll(/from "\.\/([\w.]+)";/g)) text = text.replace(clause, `from "${await addressOf(other, blobs)}";`);
  return URL.createObjectURL(new Blob([text], { type: TYPES.js }));
}

/** A library that the lesson was not known to need. Python is waiting in the middle of an import, so this blocks. */
function downloadNow({ name, url, bytes }) {
  postMessage({ library: name });
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  Object.assign(request, { responseType: "arraybuffer", timeout: LATE_DOWNLOAD_MS });
  try {
    request.send();
  } catch {
    // reported below
  }
  if (request.response?.byteLength !== bytes) throw (failure = new Error("A library could not be downloaded. Check your connection."));
  postMessage({ library: name, isDone: true });
  return request.response;
}

function openArchive(file) {
  const bytes = new Uint8Array(file.blob ? new FileReaderSync().readAsArrayBuffer(file.blob) : downloadNow(file));
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

/** Pyodide only logs a failure to compile its WebAssembly, and then waits for ever. */
function failureToCompile() {
  const { instantiateStreaming } = WebAssembly;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...args) => {
      const instance = instantiateStreaming(...args);
      instance.catch((error) => reject(new Error(`This browser could not start Python (${error.message}).`)));
      return instance;
    };
  });
}

/** A snapshot is one Blob: the length of its `head`, that as JSON, and then Python's memory. */
export function packSnapshot(head, memory) {
  const json = new TextEncoder().encode(JSON.stringify(head).padEnd(16));
  return new Blob([Uint32Array.of(json.length), json, memory]);
}

export async function readSnapshot(blob) {
  const end = LENGTH_BYTES + new Uint32Array(await blob.slice(0, LENGTH_BYTES).arrayBuffer())[0];
  return { head: JSON.parse(await blob.slice(LENGTH_BYTES, end).text()), memory: blob.slice(end) };
}

async function restored(blob) {
  const { head, memory } = await readSnapshot(blob);
  return { compiled: head.compiled, memory: new Uint8Array(await memory.arrayBuffer()) };
}

/** Resolves to what `startPython` in python.js returns. */
export async function startPython({ core, archives, holders, snapshot }) {
  const restoring = snapshot && restored(snapshot);
  const blobs = Object.fromEntries(await Promise.all(core.map(async (file) => [file.name, await unpacked(file)])));
  const runtime = await import(await addressOf("python.js", blobs));
  const { fetch } = self;
  self.fetch = async (address) => new Response(blobs[String(address).split("/").pop()]);
  try {
    const open = (name) => openArchive(archives[name]);
    const options = { holders, open, indexURL: new URL("./", location).href, jsglobals: SEEN_BY_PYTHON, snapshot: await restoring };
    return await Promise.race([failureToCompile(), runtime.startPython(options)]);
  } finally {
    self.fetch = fetch;
  }
}

/** Answers each message with `{reply}` or `{fault}`. The first goes to `start`, which says how to `handle` the rest. */
export function serve(start) {
  let handle;
  self.onmessage = async ({ data }) => {
    try {
      let reply;
      if (handle) {
        reply = await handle(data);
      } else {
        postMessage({ loaded: true });
        ({ handle, reply } = await start(data));
      }
      checkDownloads();
      postMessage({ reply });
    } catch (error) {
      postMessage({ fault: String((failure ?? error).message ?? error).trim().split("\n").pop() });
    }
  };
}
