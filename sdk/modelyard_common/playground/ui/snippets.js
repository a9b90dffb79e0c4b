// A call as a command or a program. The key is read from the environment, so that a copy can be shared.

import {jsonPieces} from "./api.js";
import {keyOf} from "./keys.js";

const KEY = "MODELYARD_API_KEY";
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const dataUrlStart = (file) => `data:${/^[\w.+-]+\/[\w.+-]+$/.test(file.type) ? file.type : "application/octet-stream"};base64,`;

// printf is part of the shell, so it takes a text of any length.
const printed = (piece) => (piece instanceof File
  ? `printf %s ${quoted(dataUrlStart(piece))}; base64 < ${quoted(piece.name)} | tr -d '\\n'`
  : `printf %s ${quoted(piece)}`);

const formField = ([name, value]) => (value instanceof File
  ? `-F ${quoted(`${name}=@"${value.name.replace(/["\\]/g, "\\$&")}"`)}`
  : `--form-string ${quoted(`${name}=${value}`)}`);

function saving({name, field}) {
  const step = field ? `sed -E 's/.*"${field}": ?"([^"]*)".*/\\1/' answer.tmp | base64 -d > ${name} && rm answer.tmp` : `mv answer.tmp ${name}`;
  return ["--fail-with-body -o answer.tmp", `&& ${step} || { cat answer.tmp; false; }`];
}

export function curl(model, call) {
  const command = [
    `curl -sS -N ${quoted(model.base + call.path)}`,
    keyOf(model) && `-H "Authorization: Bearer $${KEY}"`,
    call.accept && `-H ${quoted(`Accept: ${call.accept}`)}`,
    Object.entries(call.form ?? {}).map(formField),
    call.body && "-H 'Content-Type: application/json' --data-binary @-",
    call.saves && saving(call.saves),
  ].flat().filter(Boolean).join(" \\\n  ");
  if (!call.body) return command;
  const steps = jsonPieces(call.body, 2).map(printed);
  return `${steps.length > 1 ? `{\n${steps.join("\n")}\n}` : steps[0]} | ${command}`;
}

function literal(value, indent = "    ") {
  if (value === null) return "None";
  if (value instanceof File) return `${literal(dataUrlStart(value))} + base64.b64encode(Path(${literal(value.name)}).read_bytes()).decode()`;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object") return JSON.stringify(value);
  const inner = `${indent}    `, isList = Array.isArray(value);
  const items = Object.entries(value).map(([key, one]) => `${inner}${isList ? "" : `${literal(key)}: `}${literal(one, inner)},\n`);
  return `${isList ? "[" : "{"}\n${items.join("")}${indent}${isList ? "]" : "}"}`;
}

export function python(model, call) {
  const {file, ...fields} = call.form ?? {}, {name, field} = call.saves ?? {};
  const hasFiles = call.body && jsonPieces(call.body).length > 1;
  const headers = [
    keyOf(model) && `"Authorization": "Bearer " + os.environ["${KEY}"]`,
    call.accept && `"Accept": ${literal(call.accept)}`,
  ].filter(Boolean);
  const imports = [(hasFiles || field) && "import base64", keyOf(model) && "import os", (hasFiles || name) && "from pathlib import Path"];
  const parts = [
    literal(model.base + call.path),
    headers.length && `headers={${headers.join(", ")}}`,
    file && [`files={"file": open(${literal(file.name)}, "rb")}`, `data=${literal(fields)}`],
    call.body && `json=${literal(call.body)}`,
    "stream=True",
  ];
  const ending = name
    ? `Path(${literal(name)}).write_bytes(${field ? `base64.b64decode(response.json()[${literal(field)}])` : "response.content"})`
    : "for line in response.iter_lines(chunk_size=None):\n    print(line.decode())";
  const block = (items, indent = "", end = "") => items.flat().filter(Boolean).map((one) => `${indent}${one}${end}\n`).join("");
  return `${block(imports)}
import requests

response = requests.${call.body || call.form ? "post" : "get"}(
${block(parts, "    ", ",")})
if not response.ok:
    raise SystemExit(response.text)
${ending}
`.trimStart();
}
