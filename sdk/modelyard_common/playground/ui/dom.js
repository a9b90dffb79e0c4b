// All of the page is built from nodes and text, so nothing that a model writes is ever read as HTML.

export const byId = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const field = (title, tag, properties) => el("label", {}, title, el(tag, properties));
export const number = (title, name, min, max, step = 1) =>
  field(title, "input", {name, type: "number", min, max, step, placeholder: "default"});
export const row = (...children) => el("div", {className: "row"}, ...children);
export const hint = (text) => el("p", {className: "hint"}, text);

// The numbers that were filled in. The others keep the model's defaults.
export const numbers = (form) => Object.fromEntries(
  [...form.querySelectorAll("input[type=number]")].filter((one) => one.value).map((one) => [one.name, Number(one.value)]),
);

export const table = (titles, rows) => el(
  "table", {},
  el("tr", {}, titles.map((title) => el("th", {}, title))),
  rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell)))),
);

export const dataUrl = (file) => new Promise((resolve, reject) => {
  const reader = Object.assign(new FileReader(), {onload: () => resolve(reader.result), onerror: () => reject(reader.error)});
  reader.readAsDataURL(file);
});

export function showError(error) {
  const isShown = error && error.name !== "AbortError";
  Object.assign(byId("error"), {hidden: !isShown, textContent: isShown ? error.message : ""});
}
