// A view for each task. All but the chat are one form and its result.

import {chat} from "./chat.js";
import {dataUrl, el, field, hint, number, numbers, row, showError, table} from "./dom.js";

const text = (title, name, rows) => field(title, "textarea", {name, rows, required: true});
const file = (title, accept) => field(title, "input", {name: "file", type: "file", accept, required: true});
const lines = (box) => box.value.split("\n").filter((line) => line.trim());
const score = (value) => el("span", {}, el("meter", {value}), ` ${value.toFixed(3)}`);
const dot = (one, other) => one.reduce((sum, value, index) => sum + value * other[index], 0);
const cosine = (one, other) => dot(one, other) / Math.sqrt(dot(one, one) * dot(other, other));

function view({action, fields, call, show}) {
  return (model) => {
    const run = el("button", {className: "primary"}, action), stop = el("button", {type: "button", hidden: true}, "Stop");
    const form = el("form", {className: "stack"}, fields(), row(run, stop));
    const result = el("div", {className: "result stack", ariaLive: "polite"});
    const current = async () => call(form.elements, numbers(form));
    form.onsubmit = async (event) => {
      event.preventDefault();
      const running = new AbortController(), began = performance.now();
      [run.disabled, stop.hidden, stop.onclick] = [true, false, () => running.abort()];
      showError(null);
      try {
        const sent = await current(), answer = await model.json(sent, running.signal);
        const seconds = hint(`${((performance.now() - began) / 1000).toFixed(2)} s`);
        result.replaceChildren(...[await show(answer, sent.body ?? sent.form)].flat(), seconds);
      } catch (error) {
        showError(error);
      }
      [run.disabled, stop.hidden] = [false, true];
      run.focus({preventScroll: true});
    };
    return {nodes: [form, result], call: async () => form.reportValidity() && current()};
  };
}

export const VIEWS = {
  text2text: chat,
  text2image: view({
    action: "Generate",
    fields: () => [text("Prompt", "prompt", 3), row(number("Steps", "steps", 1, ""), number("Size", "size", 8, ""), number("Seed", "seed", 0, ""))],
    call: ({prompt}, settings) => ({path: "generate", body: {prompt: prompt.value, ...settings}}),
    show: (answer, {prompt}) => el("img", {src: `data:image/png;base64,${answer.image}`, alt: prompt}),
  }),
  textRewriter: view({
    action: "Rewrite",
    fields: () => [text("Text", "text", 6), row(number("Most tokens", "max_new_tokens", 1, ""), number("Beams", "num_beams", 1, ""))],
    call: (form, settings) => ({path: "rewrite", body: {text: form.text.value, ...settings}}),
    show: (answer) => el("p", {}, answer.text),
  }),
  embedding: view({
    action: "Compare",
    fields: () => [text("Texts, one on each line", "texts", 6)],
    call: ({texts}) => ({path: "v1/embeddings", body: {input: lines(texts)}}),
    show: ({data}, {input}) => table(
      ["Cosine similarity", ...input.map((_, index) => index + 1)],
      data.map((one, index) => [`${index + 1}. ${input[index]}`, ...data.map((other) => cosine(one.embedding, other.embedding).toFixed(2))]),
    ),
  }),
  rerank: view({
    action: "Rank",
    fields: () => [text("Query", "query", 1), text("Documents, one on each line", "documents", 6)],
    call: ({query, documents}) => ({path: "v1/rerank", body: {query: query.value, documents: lines(documents)}}),
    show: ({results}, {documents}) => table(["Document", "Relevance"], results.map((one) => [documents[one.index], score(one.relevance_score)])),
  }),
  classification: view({
    action: "Classify",
    fields: () => [text("Texts, one on each line", "texts", 6)],
    call: ({texts}) => ({path: "classify", body: {input: lines(texts)}}),
    show: ({data}, {input}) => table(["Text", "Label", "Score"], data.flatMap(({index, scores}) => (
      Object.entries(scores).sort((one, other) => other[1] - one[1]).slice(0, 5)
        .map(([label, value], place) => [place ? "" : input[index], label, score(value)])
    ))),
  }),
  speech2text: view({
    action: "Transcribe",
    fields: () => [
      file("Recording", "audio/*,video/webm,video/mp4"),
      row(
        field("Language", "input", {name: "language", placeholder: "detected"}),
        el("label", {}, "Result", el("select", {name: "route"}, new Option("As spoken", "transcriptions"), new Option("In English", "translations"))),
      ),
    ],
    call: (form) => ({
      path: `v1/audio/${form.route.value}`,
      form: {file: form.file.files[0], response_format: "verbose_json", ...form.language.value && {language: form.language.value}},
    }),
    show: ({segments}, sent) => [
      el("audio", {controls: true, src: URL.createObjectURL(sent.file)}),
      segments.length ? table(["Seconds", "Text"], segments.map((one) => [`${one.start.toFixed(1)} to ${one.end.toFixed(1)}`, one.text.trim()])) : hint("Nothing is said."),
    ],
  }),
  image2mesh: view({
    action: "Make a mesh",
    fields: () => [file("Image", "image/*")],
    call: async (form) => ({path: "mesh", body: {image: await dataUrl(form.file.files[0])}}),
    show: async (answer) => [(await import("./mesh.js")).viewer(answer), hint("Drag it, or use the arrow keys.")],
  }),
};
