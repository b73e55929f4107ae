// Runs answers. On the host each job gets a new child. Here, Python's whole memory is copied once it has started and
// put back after every job, which takes milliseconds where a new start takes seconds. That also recovers from a job
// that was cut off in mid-call.
import { checkDownloads, serve, startPython } from "../python/start.js";

const MEMORY_BYTES = 512 * 2 ** 20; // as in memgrader.sandbox.limits
const WORTH_FREEING_BYTES = 128 * 2 ** 20;
const SIGINT = 2;
const [SCRATCH, REQUEST, RESULTS] = ["/tmp", "/request", "/dev/results"];

function empty(FS, folder) {
  for (const name of FS.readdir(folder).filter((name) => name !== "." && name !== "..")) {
    const path = `${folder}/${name}`;
    if (FS.isDir(FS.lstat(path).mode)) {
      empty(FS, path);
      FS.rmdir(path);
    } else {
      FS.unlink(path);
    }
  }
}

/** Returns a function that puts Python back as it is now. Files live outside its memory, and are undone apart. */
function checkpoint(runtime) {
  const { FS } = runtime;
  const [memory, stack, open] = [runtime.HEAPU8.slice(), runtime.stackSave(), new Set(FS.streams)];
  return () => {
    runtime.HEAPU8.set(memory);
    runtime.HEAPU8.fill(0, memory.length);
    runtime.stackRestore(stack);
    for (const stream of FS.streams) if (stream && !open.has(stream)) FS.close(stream);
    FS.chdir(SCRATCH);
    empty(FS, SCRATCH);
  };
}

async function start(setup) {
  const { pyodide, limitMemory, addDevice } = await startPython(setup);
  const { FS, _module: runtime } = pyodide;
  let [limitsMs, deadline, expired] = [[], Infinity, false];

  addDevice(FS, RESULTS, (bytes) => {
    deadline = performance.now() + (limitsMs.shift() ?? Infinity); // each line starts the next step or call
    postMessage({ news: new TextDecoder().decode(bytes.slice()) });
  });
  // Python polls this "buffer" as it runs. A getter needs no shared memory, which a static host cannot switch on.
  let polls = 0;
  pyodide.setInterruptBuffer({
    get 0() {
      expired ||= ++polls % 64 === 0 && performance.now() > deadline; // reading the clock is slow
      return expired ? SIGINT : 0;
    },
    set 0(_) {},
  });
  FS.chdir(SCRATCH);
  pyodide.runPython("from memcourse.website.in_browser import grading; grading.prepare_to_run()");
  const command = runtime.stringToNewUTF8(`grading.run_job("${REQUEST}", "${RESULTS}")`);
  const restore = checkpoint(runtime);
  const size = runtime.HEAPU8.length;
  const countCompiled = () => Object.keys(runtime.LDSO.loadedLibsByName).length;
  const compiled = countCompiled();
  limitMemory(size + MEMORY_BYTES);

  function handle(job) {
    [limitsMs, deadline, expired] = [job.limitsMs, Infinity, false];
    FS.writeFile(REQUEST, job.job);
    let stopped = null;
    try {
      // Not runPython, which would take an exit for a fatal error and refuse all further work.
      runtime._PyRun_SimpleString(command);
    } catch {
      stopped = expired ? "cpu" : "died";
    }
    checkDownloads();
    try {
      restore();
      // WebAssembly never gives memory back, and a compiled library that the job loaded cannot be unloaded.
      return { stopped, spent: runtime.HEAPU8.length > size + WORTH_FREEING_BYTES || countCompiled() > compiled };
    } catch {
      return { stopped, spent: true };
    }
  }
  return { handle };
}

serve(start);
