// All of the page is built from nodes and text, so nothing that a model writes is ever read as HTML.

export const byId = (id) => document.getElementById(id);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function fill(node, ...children) {
  node.replaceChildren(...present(children));
  return node;
}

export const el = (tag, properties = {}, ...children) => fill(Object.assign(document.createElement(tag), properties), children);
export const row = (...children) => el("div", {className: "row"}, children);
export const hint = (...children) => el("p", {className: "hint"}, children);
export const notice = (...children) => el("p", {className: "notice"}, children);
export const button = (title, onclick, properties) => el("button", {type: "button", onclick, ...properties}, title);
export const errorBox = () => el("p", {className: "error", role: "alert", hidden: true});

// Leaves an unchanged text alone, which a screen reader would announce again.
export function say(node, text) {
  node.hidden = !text;
  if (node.textContent !== (text ?? "")) node.textContent = text ?? "";
}

export const showError = (box, error) => say(box, error?.name === "AbortError" ? "" : error?.message);

const urls = new WeakMap();
export const urlOf = (blob) => urls.get(blob) ?? urls.set(blob, URL.createObjectURL(blob)).get(blob);
