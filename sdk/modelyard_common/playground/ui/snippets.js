// A call as a command or a program. The key is read from the environment, so that a copy can be shared.

const KEY = "MODELYARD_API_KEY";
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function curl(model, call) {
  const lines = [`curl -sS -N ${quoted(model.base + call.path)}`];
  if (model.key) lines.push(`-H "Authorization: Bearer $${KEY}"`);
  for (const [name, value] of Object.entries(call.form ?? {})) {
    lines.push(value instanceof File
      ? `-F ${quoted(`${name}=@"${value.name.replace(/["\\]/g, "\\$&")}"`)}`
      : `--form-string ${quoted(`${name}=${value}`)}`);
  }
  if (!call.body) return lines.join(" \\\n  ");
  // From standard input, since an image is longer than an argument may be.
  lines.push("-H 'Content-Type: application/json' --data-binary @- <<'END'");
  return `${lines.join(" \\\n  ")}\n${JSON.stringify(call.body, null, 2)}\nEND`;
}

function literal(value, indent = "    ") {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object") return JSON.stringify(value);
  const inner = `${indent}    `, isList = Array.isArray(value);
  const items = Object.entries(value).map(([key, one]) => `${inner}${isList ? "" : `${literal(key)}: `}${literal(one, inner)},\n`);
  return `${isList ? "[" : "{"}\n${items.join("")}${indent}${isList ? "]" : "}"}`;
}

export function python(model, call) {
  const {file, ...fields} = call.form ?? {};
  const parts = ['"POST"', literal(model.base + call.path)];
  if (model.key) parts.push(`headers={"Authorization": "Bearer " + os.environ["${KEY}"]}`);
  if (file) parts.push(`files={"file": open(${literal(file.name)}, "rb")}`, `data=${literal(fields)}`);
  if (call.body) parts.push(`json=${literal(call.body)}`);
  return `${model.key ? "import os\n\n" : ""}import requests

with requests.request(
${[...parts, "stream=True"].map((one) => `    ${one},\n`).join("")}) as response:
    for line in response.iter_lines(chunk_size=None):
        print(line.decode())
`;
}
