// Runs one job, or makes one snapshot. The first message holds the settings, and the second the job.
//
// Python can reach all of JavaScript here, so the boundary is Deno's permissions: the last one is given up before a job
// is read. What Deno allows without any permission, such as its storage and more workers, is taken out of reach too.
const host = Deno;
const [finish, encoder] = [postMessage.bind(self), new TextEncoder()];
const KEPT = new Set(
  `Array ArrayBuffer AggregateError Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date Error EvalError
  FinalizationRegistry Float16Array Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Intl
  Iterator JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer
  String Symbol SyntaxError TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef
  WeakSet WebAssembly decodeURI decodeURIComponent encodeURI encodeURIComponent globalThis isFinite isNaN parseFloat
  parseInt undefined AbortController AbortSignal MessageChannel TextDecoder TextEncoder URL WorkerGlobalScope atob
  clearTimeout crypto location performance self setTimeout`.split(/\s+/),
);

const lines = [];
let heard = () => {};
addEventListener("message", ({ data }) => heard(lines.push(data)));
async function nextLine() {
  while (!lines.length) await new Promise((resolve) => (heard = resolve));
  return lines.shift();
}

function send(bytes) {
  for (let sent = 0; sent < bytes.length; ) sent += host.stdout.writeSync(bytes.subarray(sent));
}

function openFile(path) {
  const file = host.openSync(path);
  function read(offset, length) {
    const bytes = new Uint8Array(length);
    file.seekSync(offset, host.SeekMode.Start);
    for (let done = 0, count; done < length && (count = file.readSync(bytes.subarray(done))); ) done += count;
    return bytes;
  }
  return { size: file.seekSync(0, host.SeekMode.End), read };
}

/** A snapshot's file is a line of JSON, padded to this many bytes, and then the memory. */
const HEAD_BYTES = 2 ** 16;

function readSnapshot(path) {
  const { size, read } = openFile(path);
  return { compiled: JSON.parse(new TextDecoder().decode(read(0, HEAD_BYTES))), memory: read(HEAD_BYTES, size - HEAD_BYTES) };
}

function writeSnapshot({ compiled, memory }) {
  send(encoder.encode(JSON.stringify(compiled).padEnd(HEAD_BYTES)));
  send(memory);
}

const settings = JSON.parse(await nextLine());
const archives = new Map(Object.entries(settings.archives).map(([name, path]) => [name, openFile(path)]));
for (const name of Object.getOwnPropertyNames(globalThis)) if (!KEPT.has(name)) Reflect.deleteProperty(globalThis, name);
// With these and without Deno's names, Pyodide takes this for a bare JavaScript shell.
const quiet = () => {};
Object.assign(globalThis, { read: quiet, load: quiet, readbuffer: (path) => host.readFileSync(path).buffer });
globalThis.console = { debug: quiet, log: quiet, info: quiet, warn: quiet, error: quiet };

Error.stackTraceLimit = 0; // Pyodide throws thousands of errors as it starts
const { startPython } = await import("./python.js");
const { pyodide, makeSnapshot, limitMemory, addDevice } = await startPython({
  holders: settings.holders,
  open: (name) => archives.get(name),
  indexURL: import.meta.dirname,
  snapshot: settings.snapshot && readSnapshot(settings.snapshot),
});
delete globalThis.readbuffer;
host.permissions.revokeSync({ name: "read" });

const { FS, _module: runtime } = pyodide;
function call(name, request) {
  FS.writeFile("/request", request);
  // Not runPython, which is slow to start and takes an exit for a fatal error.
  return runtime._PyRun_SimpleString(
    runtime.stringToNewUTF8(`__import__("importlib").import_module("memgrader.sandbox.wasm.guest.serving").${name}()`),
  );
}

if (settings.load) {
  const status = call("load", JSON.stringify(settings.load));
  if (!status) writeSnapshot(makeSnapshot());
  finish(status && 1);
} else {
  addDevice(FS, "/dev/results", send);
  limitMemory(runtime.HEAPU8.length + settings.memory);
  if (settings.exposed) globalThis.Deno = host;
  send(encoder.encode(`ready ${host.pid}\n`));
  const request = await nextLine();
  try {
    finish(call("serve", request) && 1);
  } catch (error) {
    finish(error?.name === "ExitStatus" || error?.name === "Exit" ? error.status : settings.crashed);
  }
}
