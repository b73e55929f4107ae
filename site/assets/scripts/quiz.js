// Scores as the notebook does: a question is right when exactly its right options are chosen, and only the chosen
// options are explained, so that a retake still takes thought.
import { all, element, showPoints } from "./common.js";
import { read, recordScore, update } from "./store.js";

const chosen = (question) => all("input:checked", question).map((input) => input.value).join("");

function clear(question) {
  delete question.dataset.verdict;
  question.querySelector(".mc-judgement").textContent = "";
  for (const option of all(".mc-option", question)) {
    delete option.dataset.verdict;
    option.querySelector(".mc-why").hidden = true;
  }
}

function judge(question) {
  const letters = chosen(question);
  const { key } = question.dataset;
  for (const input of all("input:checked", question)) {
    const option = input.closest(".mc-option");
    option.dataset.verdict = key.includes(input.value) ? "passed" : "wrong";
    option.querySelector(".mc-why").hidden = false;
  }
  let words = "✗ Not yet.";
  if (letters === key) words = "✓ Right.";
  else if (!letters) words = "Not answered.";
  else if ([...letters].every((letter) => key.includes(letter))) words = "So far so good, but at least one more option is right.";
  question.dataset.verdict = letters === key ? "passed" : "wrong";
  question.querySelector(".mc-judgement").textContent = words;
  return letters === key;
}

function linkTo(question, number) {
  return Object.assign(element("a", "", `question ${number}`), { href: `#${question.id}` });
}

export function setUpQuiz(form) {
  const id = form.dataset.quiz;
  const [points, passing] = [Number(form.dataset.points), Number(form.dataset.passing)];
  const questions = all("[data-question]", form);
  const outcome = form.querySelector(".mc-outcome");
  const choices = () => Object.fromEntries(questions.map((question) => [question.dataset.question, chosen(question)]));

  function check() {
    const missed = questions.filter((question) => !judge(question));
    const right = questions.length - missed.length;
    const share = right / questions.length;
    const complete = 100 * right >= passing * questions.length;
    const score = `${right} of ${questions.length} right · ${showPoints(points * share)} of ${showPoints(points)} points`;
    const links = missed.flatMap((question, at) => [at ? ", " : "", linkTo(question, questions.indexOf(question) + 1)]);
    outcome.dataset.verdict = complete ? "passed" : "wrong";
    outcome.replaceChildren(
      element("strong", "", complete && "✓ Passed: ", score),
      element("span", "mc-note", !complete && `The passing score is ${showPoints(passing)}%. `, ...(missed.length ? ["Look again at ", ...links, "."] : [])),
    );
    return { share, complete };
  }

  form.addEventListener("change", (event) => {
    clear(event.target.closest("[data-question]"));
    outcome.replaceChildren();
    update(id, { choices: choices(), checked: false });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!questions.some(chosen)) {
      outcome.replaceChildren("Choose your answers first.");
      return;
    }
    // Explanations open above the button, and would push it from under the reader's eyes.
    const before = outcome.parentElement.getBoundingClientRect().top;
    const { share, complete } = check();
    scrollBy(0, outcome.parentElement.getBoundingClientRect().top - before);
    update(id, { choices: choices(), checked: true });
    recordScore(id, share, complete);
  });

  const saved = read(id);
  const answers = new Map(Object.entries(saved.choices ?? {}));
  for (const input of all("input", form)) input.checked = answers.get(input.name)?.includes?.(input.value) ?? false;
  if (saved.checked) check();
  form.querySelector("button").disabled = false;
}
