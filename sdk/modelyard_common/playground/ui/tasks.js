// A view for each task. All but the chat are one form and its result.

import {chat} from "./chat.js";
import {button, el, fill, hint, notice, row, urlOf} from "./dom.js";
import {copyButton, copyTable, saveLink, srt, vtt} from "./exporting.js";
import {attachments, checkbox, field, given, number, runForm, text} from "./forms.js";
import {kept} from "./storage.js";
import {prose, score, shortened, similarities, table} from "./tables.js";

const numberedLines = (all) => all.split("\n").map((line, index) => ({number: index + 1, text: line})).filter((one) => one.text.trim());
const lines = (all) => numberedLines(all).map((one) => one.text);
const texts = (title) => text(`${title}, one on each line`, "texts", 6);
const truncate = (what = "texts that are") => checkbox(`Truncate ${what} too long`, "truncate");
const truncation = (values) => given(values, ["truncate"], Boolean);
const file = (title, values, accept, required = true) => attachments(title, values, {accept, required}).node;

// A seed can have more digits than a JavaScript number holds.
const parsed = async (blob) => JSON.parse(await blob.text(), (name, value, {source}) => (name === "seed" && value !== null ? source : value));

// The server counts the texts that it got from 0. The user sees lines, blank ones included.
function inLines(error, values) {
  const message = error.message.replace(/\b(?:input|documents)\[(\d+)\]/, (name, index) => {
    const line = numberedLines(values.texts ?? "")[index];
    return line ? `Line ${line.number} (${shortened(line.text, 40)})` : name;
  });
  return message === error.message ? error : new Error(message);
}

function view({action, fields, call, read = parsed, show}) {
  return (name) => {
    const [state, save] = kept(name, {values: {}, last: null, isCurrent: true});
    const result = el("div", {className: "result stack", ariaLive: "polite"});
    let lastCall = state.last && call(state.last.values);

    async function showLast(...before) {
      const {answer, values, target, seconds} = state.last, nodes = await show(await read(answer), values);
      fill(result, before, nodes, hint(`${seconds.toFixed(2)} s`, target && ` · Answered by ${target}`));
    }
    function offerLast(...before) {
      const earlier = () => showLast(notice("This is the result of an earlier input."));
      fill(result, before, state.last?.answer && el("div", {}, button("Show the earlier result", earlier, {className: "small"})));
    }
    async function submit(signal) {
      const values = {...state.values}, began = performance.now();
      state.isCurrent = false;
      fill(result, hint("Working…"));
      try {
        const answered = await own.model.whole(lastCall = call(values), signal);
        state.last = {...answered, values, seconds: (performance.now() - began) / 1000};
        await showLast();
        state.isCurrent = true;
      } catch (error) {
        offerLast(error.name === "AbortError" && notice("Stopped."));
        throw inLines(error, values);
      }
    }

    const form = runForm({action, values: state.values, save, fields: fields(state.values), submit});
    const own = {nodes: [form.form, form.error, result], error: form.error, stop: form.stop, call: () => lastCall ?? (form.check(), call(state.values))};
    if (state.isCurrent && state.last?.answer) showLast();
    else offerLast();
    return own;
  };
}

export const VIEWS = {
  text2text: chat,
  text2image: view({
    action: "Generate",
    fields: (values) => [
      text("Prompt", "prompt", 3, false),
      row(
        number("Steps", "steps", 1), number("Size", "size", 16),
        field("Seed", "input", {name: "seed", inputMode: "numeric", pattern: "\\s*\\d+\\s*", placeholder: "random"}),
      ),
      row(file("Image to start from", values, "image/*", false), number("Strength", "strength", 0, 1, "any")),
      truncate("a prompt that is"),
    ],
    call: ({files: [image], ...values}) => ({
      path: "generate",
      body: {
        prompt: values.prompt, ...given(values, ["steps", "size"]), ...given(values, ["seed"], BigInt), ...truncation(values),
        ...image && {image, ...given(values, ["strength"])},
      },
      saves: {name: "image.png", field: "image"},
    }),
    show(answer, {prompt}) {
      const png = new Blob([Uint8Array.from(atob(answer.image), (letter) => letter.charCodeAt(0))], {type: "image/png"});
      return [
        el("img", {src: urlOf(png), alt: prompt || "The generated image"}),
        answer.truncated_prompt_tokens > 0 && notice(`The model did not read the prompt's last ${answer.truncated_prompt_tokens} tokens.`),
        hint(`${answer.width} × ${answer.height}`, answer.steps && ` · ${answer.steps} steps`, answer.seed && ` · Seed ${answer.seed}`),
        row(saveLink("Save the image", `image-${answer.seed ?? 0}.png`, png)),
      ];
    },
  }),
  textRewriter: view({
    action: "Rewrite",
    fields: () => [
      text("Text", "text", 6),
      row(number("Most tokens", "max_new_tokens", 1), number("Beams", "num_beams", 1)),
      row(...[["From language", "src_lang"], ["To language", "tgt_lang"]].map(([title, name]) => field(title, "input", {name, placeholder: "default"}))),
      truncate("input that is"),
    ],
    call: (values) => ({
      path: "rewrite",
      body: {
        text: values.text, ...given(values, ["max_new_tokens", "num_beams"]), ...given(values, ["src_lang", "tgt_lang"], String),
        ...truncation(values),
      },
    }),
    show: (answer) => [
      el("p", {}, answer.text),
      answer.finish_reason === "length" && notice("Cut off at the token limit."),
      row(copyButton("Copy the text", () => answer.text)),
    ],
  }),
  embedding: view({
    action: "Compare",
    fields: () => [texts("Texts"), truncate("lines that are")],
    call: (values) => ({path: "v1/embeddings", body: {input: lines(values.texts), ...truncation(values)}}),
    show: ({data}, values) => similarities(numberedLines(values.texts), data.map((one) => one.embedding)),
  }),
  rerank: view({
    action: "Rank",
    fields: () => [text("Query", "query", 1), texts("Documents"), truncate("lines that are")],
    call: (values) => ({path: "v1/rerank", body: {query: values.query, documents: lines(values.texts), ...truncation(values)}}),
    show({results}, values) {
      const documents = numberedLines(values.texts), titles = ["Line", "Document", "Relevance"];
      const rows = results.map(({index, relevance_score}) => [documents[index].number, documents[index].text, relevance_score]);
      return [
        table(titles, rows.map(([line, words, value]) => [el("td", {}, line), prose(words), score(value)])),
        row(copyTable(() => [titles, ...rows])),
      ];
    },
  }),
  classification: view({
    action: "Classify",
    fields: () => [texts("Texts"), truncate("lines that are")],
    call: (values) => ({path: "classify", body: {input: lines(values.texts), ...truncation(values)}}),
    show({data}, values) {
      const input = lines(values.texts), titles = ["Text", "Label", "Score"];
      const ranked = data.map(({index, scores}) => [input[index], Object.entries(scores).sort((one, other) => other[1] - one[1])]);
      return [
        table(titles, ranked.flatMap(([words, labels]) => labels.map(
          ([label, value], place) => [!place && prose(words, {rowSpan: labels.length}), el("td", {}, label), score(value)],
        ))),
        row(copyTable(() => [titles, ...ranked.flatMap(([words, labels]) => labels.map((one) => [words, ...one]))])),
      ];
    },
  }),
  speech2text: view({
    action: "Transcribe",
    fields: (values) => [
      file("Recording", values, "audio/*,video/*"),
      row(
        field("Language", "input", {name: "language", placeholder: "detected"}),
        field("Result", "select", {name: "route"}, new Option("As spoken", "transcriptions"), new Option("In English", "translations")),
      ),
    ],
    call: (values) => ({
      path: `v1/audio/${values.route}`,
      form: {file: values.files[0], response_format: "verbose_json", ...given(values, ["language"], String)},
    }),
    show({text: whole, segments}, {files: [recording]}) {
      const name = recording?.name.replace(/\.\w+$/, "") ?? "transcript";
      const rows = segments.map((one) => [el("td", {}, `${one.start.toFixed(1)} to ${one.end.toFixed(1)}`), el("td", {className: "prose"}, one.text.trim())]);
      return [
        recording && el("audio", {controls: true, src: urlOf(recording)}),
        !segments.length ? hint("Nothing is said.") : [table(["Seconds", "Text"], rows), row(
          copyButton("Copy the text", () => whole.trim()),
          saveLink("Save as text", `${name}.txt`, `${whole.trim()}\n`),
          saveLink("Save as SRT", `${name}.srt`, srt(segments)),
          saveLink("Save as VTT", `${name}.vtt`, vtt(segments)),
        )],
      ];
    },
  }),
  image2mesh: view({
    action: "Make a mesh",
    fields: (values) => [file("Image", values, "image/*")],
    call: ({files: [image]}) => ({path: "mesh", body: {image}, accept: "model/gltf-binary", saves: {name: "mesh.glb"}}),
    read: (glb) => glb,
    show: async (glb) => [await (await import("./mesh.js")).viewer(glb), row(saveLink("Save as GLB", "mesh.glb", glb))],
  }),
};
