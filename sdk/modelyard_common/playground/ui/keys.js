// A key is stored under its model's id, so that it never goes to a later model of the same name.

import {byId, say} from "./dom.js";
import {tabStorage} from "./storage.js";

// A ModelCaller has one key for all of its models, and the gateway passes it to none of them.
const slot = (model) => (model.id === "callers" ? slot(model.list) : `key ${model.base} ${model.id}`);
export const keyOf = (model) => tabStorage.getItem(slot(model));
export const forgetKey = (model) => tabStorage.removeItem(slot(model));

function dialogFor(model, refusal) {
  const dialog = byId("key"), input = dialog.querySelector("input");
  byId("key-title").textContent = `The key for ${model.name}`;
  say(byId("key-refusal"), refusal);
  byId("forget-key").hidden = !keyOf(model);
  // The key that opened the list most likely opens its models too.
  input.value = !refusal && !keyOf(model) && model.list && keyOf(model.list) || "";
  dialog.returnValue = "";
  dialog.showModal();
  input.select();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (dialog.returnValue === "given") tabStorage.setItem(slot(model), input.value.trim());
      if (dialog.returnValue === "forget") forgetKey(model);
      input.value = "";
      resolve(dialog.returnValue === "given");
    };
  });
}

let asking = Promise.resolve();

// Whether the user gave a key. Two models that ask at once take turns.
export function askForKey(model, refusal) {
  const before = keyOf(model);
  return asking = asking.then(() => (keyOf(model) && keyOf(model) !== before) || dialogFor(model, refusal));
}
