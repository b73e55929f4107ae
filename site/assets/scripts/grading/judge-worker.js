// Holds the expected values and decides. No answer runs here, so stopping one never loses the grading so far.
import { serve, startPython } from "./python.js";

async function start() {
  const glue = (await startPython()).pyimport("in_browser");
  glue.prepare_to_judge();
  let grading;
  return (message) => {
    if (message.lines) return JSON.parse(grading.resume(JSON.stringify(message)));
    grading?.destroy();
    grading = undefined;
    grading = glue.Grading(message.challenge, message.source);
    return JSON.parse(grading.start());
  };
}

serve(start());
