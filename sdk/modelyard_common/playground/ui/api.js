// Calls one model. A call is {path, body} or {path, form}, and with neither a GET. Both may hold files.

import {askForKey, forgetKey, keyOf} from "./keys.js";

export class Refusal extends Error {
  constructor({message, param, code}, status) {
    super(message);
    Object.assign(this, {param, code, status});
  }
}

// fetch reports every network failure as a TypeError that tells nothing.
const explained = (promise) => promise.catch((error) => {
  throw error instanceof TypeError ? new Error(`The connection to ${location.host} is lost. Check that it still runs.`) : error;
});

const dataUrl = (file) => new Promise((resolve, reject) => {
  const onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
  const reader = Object.assign(new FileReader(), {onload: () => resolve(reader.result), onerror});
  reader.readAsDataURL(file);
});

// A body's JSON, as its pieces of text with the files between them. A BigInt keeps all its digits.
export function jsonPieces(body, indent) {
  const files = [], mark = `file-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  const text = JSON.stringify(body, (_, value) => {
    if (value instanceof Blob) return files.push(value) && mark;
    return typeof value === "bigint" ? JSON.rawJSON(String(value)) : value;
  }, indent);
  return text.split(mark).flatMap((piece, index) => (index ? [files[index - 1], piece] : [piece]));
}

async function encoded({body, form}) {
  if (body) return (await Promise.all(jsonPieces(body).map((one) => (one instanceof Blob ? dataUrl(one) : one)))).join("");
  if (!form) return null;
  const data = new FormData();
  Object.entries(form).forEach(([name, value]) => data.append(name, value));
  return data;
}

async function refusal(response) {
  const body = await response.json().catch(() => ({}));
  return new Refusal(body.error ?? {message: body.message ?? `The server answered ${response.status}.`}, response.status);
}

// Through a route, the target that answered.
const targetOf = (response) => response.headers.get("X-Modelyard-Target");

export class Model {
  // `list` is the gateway's list that the model is on. `findId` gives the id of whatever has its name now.
  constructor(base, name, {id, list, findId} = {}) {
    Object.assign(this, {base: new URL(base, location.href).href, name, id, list, findId});
  }

  async send(call, signal) {
    const headers = {}, body = await encoded(call);
    if (keyOf(this) && this.findId) this.id = await this.findId(signal);
    const key = keyOf(this);
    if (call.body) headers["Content-Type"] = "application/json";
    if (call.accept) headers.Accept = call.accept;
    if (key) headers["X-Api-Key"] = key;
    const response = await explained(fetch(this.base + call.path, {method: body ? "POST" : "GET", headers, body, signal}));
    if (response.ok) return response;
    const error = await refusal(response);
    if (response.status !== 401) throw error;
    // A dialog that no action of the user's has opened would catch what they are typing.
    if (call.isQuiet) throw new Refusal({message: key ? `The key was refused. ${error.message}` : "This page needs a key. Choose Key to give one."}, 401);
    if (key === keyOf(this)) forgetKey(this);
    if (keyOf(this) || await askForKey(this, key && `The key was refused. ${error.message}`)) return this.send(call, signal);
    throw new Refusal({message: `No answer: ${this.name} needs a key. Choose Key to give one.`}, 401);
  }

  async whole(call, signal) {
    const response = await this.send(call, signal);
    return {answer: await explained(response.blob()), target: targetOf(response)};
  }

  async json(path, signal, isQuiet) {
    return explained((await this.send({path, isQuiet}, signal)).json());
  }

  async *events(call, signal) {
    const response = await this.send(call, signal), reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let held = "", part; !(part = await explained(reader.read())).done;) {
      const records = (held + part.value).split("\n\n");
      held = records.pop();
      for (const data of records.filter((one) => one.startsWith("data: ")).map((one) => one.slice(6))) {
        if (data === "[DONE]") return;
        const event = JSON.parse(data);
        if (event.error) throw new Refusal(event.error);
        yield {...event, target: targetOf(response)};
      }
    }
    throw new Error("The connection closed before the reply ended.");
  }
}
