// Starts Pyodide with the runtime's libraries, in a browser's worker or in Deno's. Importing LangChain takes many
// seconds, so a started Python can be saved as a snapshot, from which another starts in a fraction of one.
import { mountArchives } from "./archives.js";
import createPyodideModule from "./pyodide.asm.mjs";
import { loadPyodide } from "./pyodide.mjs";

const LIBRARIES = "/libraries";
const SCRATCH = "/tmp";
const NO_PACKAGES = { info: { abi_version: "2026_0" }, packages: {} };
const ADAPT = `
import sys
sys.path.append("${LIBRARIES}")
from memgrader.sandbox.wasm.guest.adapting import adapt
adapt()
del adapt, sys
`;

/** Past this, Python raises MemoryError. Pyodide has no setting for it. */
function limitMemory(bytes) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 65536 > bytes) throw new RangeError("over the memory limit");
    return grow.call(this, pages);
  };
}

/** Makes a file at `path` whose writes go to `onWrite`. The bytes are Python's own memory, and last only for the call. */
function addDevice(FS, path, onWrite) {
  const device = FS.makedev(90, 0);
  FS.registerDevice(device, {
    write(stream, buffer, offset, length) {
      onWrite(new Uint8Array(buffer.buffer, buffer.byteOffset + offset, length));
      return length;
    },
  });
  FS.mkdev(path, device);
}

/**
 * `holders` and `open` are as in `mountArchives`. `indexURL` is the folder of Pyodide's files. `snapshot` is what an
 * earlier `makeSnapshot()` returned, on the same runtime: `{memory, compiled}`, a Uint8Array and plain JSON.
 * Other `options` go to `loadPyodide`. A snapshot holds neither the files in /tmp nor JavaScript objects.
 */
export async function startPython({ holders, open, indexURL, snapshot, ...options }) {
  const places = [...(snapshot?.compiled.places ?? [])];

  async function create(settings) {
    const runtime = await createPyodideModule(settings);
    const { FS, wasmTable } = runtime;
    mountArchives(FS, LIBRARIES, holders, open);
    FS.chdir(SCRATCH);
    if (snapshot?.memory.length > runtime.HEAPU8.length) runtime.growMemory(snapshot.memory.length);
    // A snapshot points into its compiled libraries, so each goes back to where it was in memory and in the table.
    let placed = 0;
    runtime.placeLibrary = (allocate) => {
      const [address, slot] = (places[placed++] ??= [allocate(), wasmTable.length]);
      wasmTable.grow(slot - wasmTable.length);
      runtime.freeTableIndexes.length = 0; // a slot that ctypes has given back would not be free at a restore
      return address;
    };
    for (const [name, handle] of snapshot?.compiled.libraries ?? []) {
      runtime.loadDynamicLibrary(name, { global: false, nodelete: true }, {}, handle);
    }
    return runtime;
  }

  const pyodide = await loadPyodide({
    indexURL,
    lockFileContents: NO_PACKAGES,
    packageBaseUrl: indexURL,
    createPyodideModule: create,
    env: { HOME: SCRATCH, PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONUTF8: "1", TZ: "UTC" },
    stdin: () => null,
    stdout() {},
    stderr() {},
    _makeSnapshot: true,
    _loadSnapshot: snapshot?.memory,
    ...options,
  });
  if (!snapshot) pyodide.runPython(ADAPT);

  function makeSnapshot() {
    const loaded = Object.entries(pyodide._module.LDSO.loadedLibsByHandle).filter(([, { name }]) => name[0] === "/");
    const order = Object.keys(pyodide._module.LDSO.loadedLibsByName);
    const libraries = loaded.map(([handle, { name }]) => [name, Number(handle)]);
    libraries.sort(([one], [other]) => order.indexOf(one) - order.indexOf(other));
    return { memory: pyodide.makeMemorySnapshot(), compiled: { places: [...places], libraries } };
  }
  return { pyodide, makeSnapshot, limitMemory, addDevice };
}
