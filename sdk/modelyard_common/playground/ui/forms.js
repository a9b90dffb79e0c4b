// Forms whose values are kept, with a button to run and one to stop.

import {button, el, errorBox, fill, row, showError, urlOf} from "./dom.js";

export const field = (title, tag, properties, ...children) => el("label", {}, title, el(tag, properties, children));
export const text = (title, name, rows, required = true) => field(title, "textarea", {name, rows, required});
export const number = (title, name, min, max = "", step = 1) =>
  field(title, "input", {name, type: "number", min, max, step, placeholder: "default"});
export const checkbox = (title, name) => el("label", {className: "check"}, el("input", {type: "checkbox", name}), title);

// The fields that were filled in. The others keep the model's defaults.
export const given = (values, names, convert = Number) =>
  Object.fromEntries(names.filter((name) => values[name]).map((name) => [name, convert(values[name])]));

export const preview = (file) => file.type.startsWith("image/") && el("img", {src: urlOf(file), alt: file.name});

// A file input, with a list from which each file can be removed. They are kept in `values.files`.
export function attachments(title, values, {accept, multiple = false, required = false}) {
  const list = el("ul", {className: "attachments"}), input = el("input", {type: "file", accept, multiple});
  const node = el("div", {className: "stack"}, el("label", {}, title, input), list);
  function set(files) {
    values.files = files;
    input.setCustomValidity(required && !files.length ? "Choose a file." : "");
    fill(list, files.map((file) => el("li", {}, preview(file), el("span", {}, file.name), button("Remove", () => {
      set(files.filter((one) => one !== file));
      input.focus();
    }, {ariaLabel: `Remove ${file.name}`}))));
    node.dispatchEvent(new Event("input", {bubbles: true}));
  }
  input.onchange = async () => {
    const chosen = [...input.files];
    input.value = "";
    if (chosen.length) set([...multiple ? values.files : [], ...chosen]);
    // A chat sends its images with every later turn, also once their files have been changed or deleted.
    for (const file of chosen.filter((one) => one.type.startsWith("image/"))) {
      const copy = await file.arrayBuffer().then((bytes) => new File([bytes], file.name, {type: file.type}), () => file);
      if (values.files.includes(file)) set(values.files.map((one) => (one === file ? copy : one)));
    }
  };
  set(values.files ?? []);
  return {node, set};
}

// The browser says nothing about a field that it cannot show, such as one in closed settings.
function check(form) {
  const wrong = form.querySelector(":invalid");
  if (!wrong) return;
  wrong.closest("details")?.setAttribute("open", "");
  wrong.focus();
  throw new Error(`${wrong.ariaLabel ?? wrong.labels[0].firstChild.textContent}: ${wrong.validationMessage}`);
}

const valueOf = (control) => (control.type === "checkbox" ? "checked" : "value");

// The buttons never move or lose the focus, so a late click or key cannot land on something else.
export function runForm({action, values, save, fields, buttons = [], submit}) {
  let running = null;
  const error = errorBox(), start = el("button", {className: "primary"}, action), stop = button("Stop", () => running?.abort());
  const form = el("form", {className: "stack", noValidate: true}, fields, row(start, stop, buttons));
  const named = () => [...form.elements].filter((one) => one.name);
  const setRunning = (controller) => {
    running = controller;
    [start.ariaDisabled, stop.ariaDisabled] = [String(Boolean(running)), String(!running)];
  };
  const read = () => {
    named().forEach((one) => { values[one.name] = one[valueOf(one)]; });
    save();
  };
  async function run(work) {
    if (running) return;
    setRunning(new AbortController());
    showError(error, null);
    try {
      check(form);
      await work(running.signal);
    } catch (failure) {
      showError(error, failure);
    }
    setRunning(null);
    save();
  }
  named().filter((one) => one.name in values).forEach((one) => { one[valueOf(one)] = values[one.name]; });
  form.oninput = read;
  form.onsubmit = (event) => {
    event.preventDefault();
    run(submit);
  };
  setRunning(null);
  read();
  return {form, error, run, read, check: () => check(form), stop: () => running?.abort(), isRunning: () => Boolean(running)};
}

export function sendsOnEnter(box) {
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.form.requestSubmit();
  };
  return box;
}
