// The page: one model on a pod, and a namespace's models on the gateway.

import {Model} from "./api.js";
import {byId, el, hint, showError} from "./dom.js";
import {curl, python} from "./snippets.js";
import {VIEWS} from "./tasks.js";

const POLL_MILLISECONDS = 1000;
const MOODS = {Serving: "ready", Routing: "ready", Sleeping: "asleep", ScaledToZero: "asleep", Waking: "busy", Loading: "busy", WaitingForImport: "busy", WaitingForRoom: "busy"};
const state = (reason) => el("span", {className: `state ${MOODS[reason] ?? ""}`}, reason.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

let shown = null;

function show(name, task, model) {
  shown?.model.leaving.abort();
  showError(null);
  shown = {name, task, model, ...VIEWS[task]?.(model)};
  byId("title").textContent = name;
  document.title = `${name} · Modelyard`;
  byId("view").replaceChildren(...shown.nodes ?? [hint("Its task is known once it is imported.")]);
  byId("copy-curl").disabled = byId("copy-python").disabled = !shown.call;
}

async function copy(write) {
  const call = await shown.call();
  if (!call) return;
  const dialog = byId("snippet"), text = dialog.querySelector("textarea").value = write(shown.model, call);
  // Only a page with TLS or on loopback has a clipboard.
  const isCopied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  byId("snippet-title").textContent = isCopied ? "Copied" : "Select and copy this";
  dialog.showModal();
}

async function showPod() {
  const model = new Model("./"), info = await model.json({path: "info"});
  show(info.model, info.task, model);
  byId("models").replaceChildren(...[info.task, info.engine, info.device, info.dtype].filter(Boolean).map(hint));
}

function showGateway(namespace) {
  const buttons = new Map(), form = byId("namespace");
  let listed = [];
  const open = (one) => {
    show(one.name, one.task, new Model(`${namespace}/${one.path}/`));
    history.replaceState(null, "", `?${new URLSearchParams({namespace, model: one.name})}`);
    draw();
  };
  // The buttons stay, so that the keyboard's focus does.
  function draw() {
    for (const one of listed) {
      if (!buttons.has(one.path)) buttons.set(one.path, byId("models").appendChild(el("button")));
      const button = Object.assign(buttons.get(one.path), {onclick: () => open(one), ariaCurrent: one.name === shown?.name ? "true" : null});
      const text = [one.name, one.task, one.state].join();
      if (button.dataset.text !== text) {
        button.dataset.text = text;
        button.replaceChildren(one.name, el("span", {className: "hint"}, state(one.state), ` · ${one.path.startsWith("routes/") ? "route" : one.task ?? "model"}`));
      }
      if (one.name === shown?.name && byId("state").dataset.text !== text) {
        byId("state").dataset.text = text;
        byId("state").replaceChildren(state(one.state));
      }
    }
    for (const [path, button] of buttons) {
      if (!listed.some((one) => one.path === path)) buttons.delete(path) && button.remove();
    }
  }
  async function poll() {
    try {
      listed = (await new Model(`${namespace}/`).json({path: "status"})).models;
      const wanted = listed.find((one) => one.name === (shown?.name ?? new URLSearchParams(location.search).get("model"))) ?? (shown ? null : listed[0]);
      if (wanted && (!shown || (!shown.call && wanted.task))) open(wanted);
      if (!shown) byId("view").replaceChildren(hint("This namespace has no model on the gateway."));
      draw();
    } catch (error) {
      // The user has given no key, and is not to be asked every second.
      if (error.cause === 401) return showError(error);
      if (!shown) showError(error);
    }
    setTimeout(poll, POLL_MILLISECONDS);
  }
  form.hidden = false;
  form.elements.namespace.value = namespace;
  form.onsubmit = (event) => {
    event.preventDefault();
    location.search = new URLSearchParams({namespace: form.elements.namespace.value});
  };
  return poll();
}

byId("copy-curl").onclick = () => copy(curl).catch(showError);
byId("copy-python").onclick = () => copy(python).catch(showError);

const config = await (await fetch("ui/config.json")).json();
// It becomes part of a URL, to which a key is sent.
const asked = new URLSearchParams(location.search).get("namespace")?.match(/^[a-z0-9-]+$/)?.[0];
await (config.namespace ? showGateway(asked ?? config.namespace) : showPod()).catch(showError);
