// The page: the list of models, their states, and which view is open.

import {Model} from "./api.js";
import {compare} from "./compare.js";
import {byId, el, fill, hint, say, showError} from "./dom.js";
import {copyAndShow} from "./exporting.js";
import {askForKey, keyOf} from "./keys.js";
import {curl, python} from "./snippets.js";
import {storage} from "./storage.js";
import {VIEWS} from "./tasks.js";
import {usage} from "./usage.js";

const POLL_MILLISECONDS = 1000, SILENCE_MILLISECONDS = 10_000;
const LOST = {state: "No connection", mood: "failed", advice: ""};
const LOCKED = {state: "Needs a key", mood: "paused", advice: ""};
const DELETED = {state: "Deleted", mood: "failed", advice: "It has been deleted or taken off the gateway, or your key no longer opens it."};
const FULL = "The browser's storage is full or blocked, so a reload would lose your latest work.";

const query = () => new URLSearchParams(location.search);
const here = new Model("./", location.host);
const readConfig = () => here.json("ui/config.json").catch((error) => {
  showError(byId("error"), error);
  return new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS)).then(readConfig);
});
const config = await readConfig();
// It becomes part of a URL, to which a key is sent.
const namespace = config.namespace && (query().get("namespace")?.match(/^[a-z0-9-]+$/)?.[0] ?? config.namespace);
const list = namespace ? new Model(`${namespace}/`, `the namespace ${namespace}`) : here;

// A view stays alive when another is opened, so that its reply goes on.
const views = new Map(), buttons = new Map();
let listed = config.models ?? null, failure = null, current = null, shown = null, facts = {}, hasCallers = false;

async function readList(signal, isQuiet) {
  ({models: listed, hasCallers} = await list.json(namespace ? "status" : "ui/config.json", signal, isQuiet));
  return listed;
}

const modelOf = ({path, name, id}) => new Model(namespace ? `${namespace}/${path}/` : "./", name, {
  id, list: namespace && list, findId: async (signal) => (await readList(signal)).find((one) => !namespace || one.path === path)?.id,
});
// The views that belong to no one model, by their name in the URL.
const OTHER_VIEWS = {
  compare: {title: "Side by side", make: (name) => compare(name, choices), isOffered: () => choices().size > 1},
  usage: {title: "Usage", make: () => usage(list), isOffered: () => hasCallers},
};
const stateOf = (entry) => (failure?.status === 401 ? LOCKED : failure ? LOST : listed.includes(entry) ? entry : DELETED);
const dot = ({state, mood}) => el("span", {className: `state ${mood}`}, state);
// A route may have a deployment's name. Its path then tells them apart.
const named = (name) => listed.find((one) => one.path === name) ?? listed.find((one) => one.name === name);
const nameOf = (entry) => (named(entry.name) === entry ? entry.name : entry.path);

function choices() {
  const texts = listed.filter((one) => one.task === "text2text");
  return new Map(texts.flatMap((entry) => ["", ...entry.adapters ?? facts.adapters ?? []].map(
    (adapter) => [adapter ? `${entry.name}:${adapter}` : nameOf(entry), {model: modelOf(entry), adapter}],
  )));
}

function viewOf(name, make) {
  return views.get(name) ?? views.set(name, make(`view ${list.base} ${name}`)).get(name);
}

function mount(view) {
  if (view === shown) return;
  fill(byId("view"), view?.nodes);
  shown = view;
}

function closeMenu() {
  if (byId("menu").ariaExpanded !== "true") return false;
  byId("menu").click();
  byId("menu").focus();
  return true;
}

function navigate(changes) {
  const next = query();
  next.delete("view");
  Object.entries(changes).forEach(([name, value]) => next.set(name, value));
  if (String(next) !== String(query())) history.pushState(null, "", `?${next}`);
  closeMenu();
  draw();
}

function refill(node, ...children) {
  const text = el("div", {}, children).textContent;
  if (node.textContent !== text) fill(node, children);
}

// The buttons stay, so that the keyboard's focus does.
function drawList(other) {
  for (const entry of listed) {
    if (!buttons.has(entry.path)) buttons.set(entry.path, byId("models").appendChild(el("button")));
    const kind = entry.path.startsWith("routes/") ? "route" : entry.task ?? "model";
    const node = Object.assign(buttons.get(entry.path), {
      onclick: () => navigate({model: nameOf(entry)}), ariaCurrent: entry === current && !other ? "true" : null,
    });
    refill(node, entry.name, el("span", {className: "hint"}, dot(stateOf(entry)), ` · ${kind}`));
  }
  for (const [path, node] of buttons) {
    if (!listed.some((one) => one.path === path)) buttons.delete(path) && node.remove();
  }
}

function choose() {
  if (!namespace) return listed[0] ?? current;
  if (!query().has("model") && listed.length) {
    history.replaceState(null, "", `?${new URLSearchParams({...Object.fromEntries(query()), namespace, model: nameOf(listed[0])})}`);
  }
  const asked = query().get("model"), isStillAsked = [current?.name, current?.path].includes(asked);
  return named(asked) ?? (isStillAsked ? current : null);
}

function problem(other) {
  if (failure || current || other) return failure?.message;
  if (!namespace) return "The model has been deleted.";
  const asked = query().get("model");
  return asked ? `The namespace ${namespace} has no model called ${asked}, or none for you.` : `The namespace ${namespace} has no model on the gateway.`;
}

function draw() {
  if (!listed) return showError(byId("error"), failure);
  current = choose();
  const asked = query().get("view"), other = Object.hasOwn(OTHER_VIEWS, asked) && OTHER_VIEWS[asked], entry = other ? null : current;
  const title = other.title ?? entry?.name ?? "Modelyard";
  // While a model is imported again, its task is unknown, and its view stays.
  const stays = entry && !entry.task && shown?.path === entry.path ? shown : null;
  const view = VIEWS[entry?.task] ? viewOf(`${namespace ? entry.path : ""} ${entry.task}`, VIEWS[entry.task]) : stays;
  if (view) Object.assign(view, {path: entry.path, model: modelOf(entry)});
  mount(other ? viewOf(asked, other.make) : view);
  shown?.refresh?.();
  say(byId("title"), title);
  document.title = entry || other ? `${title} · Modelyard` : title;
  refill(byId("state"), entry && (failure || !config.probe) && dot(stateOf(entry)));
  say(byId("advice"), [entry && stateOf(entry).advice, storage.isFull && FULL].filter(Boolean).join(" "));
  say(byId("error"), problem(other));
  for (const [name, {isOffered}] of Object.entries(OTHER_VIEWS)) {
    Object.assign(byId(name), {hidden: asked !== name && !isOffered(), ariaPressed: String(asked === name)});
  }
  byId("caller-key").hidden = !hasCallers || Boolean(keyOf(list));
  byId("copy-curl").disabled = byId("copy-python").disabled = !shown;
  byId("change-key").disabled = !entry && !namespace;
  byId("models").hidden = failure?.status === 401;
  if (namespace) drawList(other);
}

async function poll() {
  const silence = setTimeout(() => {
    if (byId("key").open) return;
    failure = new Error(`${location.host} does not answer.`);
    draw();
  }, SILENCE_MILLISECONDS);
  try {
    // Any path but a probe's would wake a pod's model, and an open tab is no reason for that.
    await (config.probe ? here.json(config.probe) : readList(null, listed !== null));
    failure = null;
  } catch (error) {
    // The gateway forgets a namespace along with its last model.
    [listed, failure] = error.status === 404 && namespace && listed ? [[], null] : [listed, error];
  }
  clearTimeout(silence);
  draw();
  const refused = failure?.status === 401 ? keyOf(list) : undefined;
  const again = () => (refused === keyOf(list) ? setTimeout(again, POLL_MILLISECONDS) : poll());
  setTimeout(again, POLL_MILLISECONDS);
}

async function showFacts() {
  try {
    facts = await modelOf(current).json("info");
    fill(byId("models"), [facts.task, facts.engine, facts.device, facts.dtype].filter(Boolean).map((one) => hint(one)));
    draw();
  } catch (error) {
    if (error.status === 401 && shown) showError(shown.error, error);
  }
}

async function changeKey() {
  const isLocked = failure?.status === 401;
  if (!await askForKey(isLocked || !shown?.model ? list : shown.model)) return;
  if (!namespace) showFacts();
}

function copyCall(write) {
  try {
    const call = shown.call();
    copyAndShow(write(call.model ?? shown.model, call));
  } catch (error) {
    showError(shown.error, error);
  }
}

byId("copy-curl").onclick = () => copyCall(curl);
byId("copy-python").onclick = () => copyCall(python);
byId("change-key").onclick = changeKey;
byId("change-key").disabled = false;
byId("caller-key").onclick = () => askForKey(list);
for (const view of Object.keys(OTHER_VIEWS)) byId(view).onclick = () => navigate(query().get("view") === view ? {} : {view});
byId("menu").onclick = ({currentTarget: menu}) => { menu.ariaExpanded = String(menu.ariaExpanded !== "true"); };
byId("menu").hidden = byId("namespace").hidden = !namespace;
byId("namespace").elements.namespace.value = namespace;
byId("namespace").onsubmit = (event) => {
  event.preventDefault();
  location.search = new URLSearchParams({namespace: event.target.elements.namespace.value});
};
addEventListener("popstate", draw);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing && !document.querySelector("dialog[open]") && !closeMenu()) shown?.stop();
});

draw();
poll();
if (!namespace && current) showFacts();
