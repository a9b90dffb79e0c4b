// Takes a result away: to the clipboard or to a file.

import {button, byId, el, urlOf} from "./dom.js";

// Only a page with TLS or on loopback has a clipboard.
const toClipboard = async (text) => Boolean(await navigator.clipboard?.writeText(text).then(() => true, () => false));

function showText(text, isCopied) {
  const box = byId("snippet").querySelector("textarea");
  box.value = text;
  byId("snippet-title").textContent = isCopied ? "Copied" : "Select and copy this";
  byId("snippet").showModal();
  if (!isCopied) box.select();
}

export const copyAndShow = async (text) => showText(text, await toClipboard(text));

export function copyButton(title, read) {
  const node = button(title, async () => {
    if (!await toClipboard(read())) return showText(read(), false);
    node.textContent = "Copied";
    setTimeout(() => { node.textContent = title; }, 1500);
  }, {className: "small"});
  return node;
}

export const saveLink = (title, name, content) => el(
  "a", {className: "button small", download: name, href: urlOf(content instanceof Blob ? content : new Blob([content]))}, title,
);

// A spreadsheet would run a cell that starts like a formula, and take a leading quote as the start of a quoted one.
const cell = (value) => (typeof value === "number" ? value : value.replace(/\s+/g, " ").trim().replace(/^[=+\-@"]/, "'$&"));
export const copyTable = (rows) => copyButton("Copy the table", () => rows().map((cells) => cells.map(cell).join("\t")).join("\n"));

function timestamp(seconds, decimalMark) {
  return new Date(Math.round(seconds * 1000)).toISOString().slice(11, 23).replace(".", decimalMark);
}

// An empty line would end the cue.
const cue = ({start, end, text}, decimalMark) =>
  `${timestamp(start, decimalMark)} --> ${timestamp(end, decimalMark)}\n${text.replace(/\s+/g, " ").trim()}\n\n`;
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const srt = (segments) => segments.map((one, index) => `${index + 1}\n${cue(one, ",")}`).join("");
export const vtt = (segments) => `WEBVTT\n\n${segments.map((one) => cue({...one, text: escaped(one.text)}, ".")).join("")}`;
