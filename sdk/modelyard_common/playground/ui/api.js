// Calls one model, and asks for a key when it wants one.

import {byId} from "./dom.js";

function askForKey() {
  const dialog = byId("key"), input = dialog.querySelector("input");
  input.value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue && input.value.trim());
  });
}

async function failure(response) {
  const body = await response.json().catch(() => ({}));
  return new Error(body.error?.message ?? body.message ?? `The server answered ${response.status}.`, {cause: response.status});
}

export class Model {
  constructor(base) {
    this.base = new URL(base, location.href).href;
    this.leaving = new AbortController();
  }

  get key() {
    return sessionStorage.getItem(this.base);
  }

  // A call is {path, body} or {path, form}, and with neither a GET.
  async send(call, signal = this.leaving.signal) {
    const headers = {}, form = call.form && new FormData();
    Object.entries(call.form ?? {}).forEach(([name, value]) => form.append(name, value));
    const body = form ?? (call.body && JSON.stringify(call.body));
    if (call.body) headers["Content-Type"] = "application/json";
    if (this.key) headers["X-Api-Key"] = this.key;
    const response = await fetch(this.base + call.path, {
      method: body ? "POST" : "GET", headers, body, signal: AbortSignal.any([signal, this.leaving.signal]),
    });
    const key = response.status === 401 && await askForKey();
    if (key) {
      sessionStorage.setItem(this.base, key);
      return this.send(call, signal);
    }
    if (!response.ok) throw await failure(response);
    return response;
  }

  async json(call, signal) {
    return (await this.send(call, signal)).json();
  }

  async *events(call, signal) {
    const reader = (await this.send(call, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
    for (let held = "", part; !(part = await reader.read()).done;) {
      const records = (held + part.value).split("\n\n");
      held = records.pop();
      for (const data of records.filter((one) => one.startsWith("data: ")).map((one) => one.slice(6))) {
        if (data === "[DONE]") return;
        const event = JSON.parse(data);
        if (event.error) throw new Error(event.error.message);
        yield event;
      }
    }
    throw new Error("The reply was cut short.");
  }
}
