// Builds nodes from markdown-it's tokens. HTML stays text, and no image is fetched.

import {el} from "./dom.js";
import {copyButton} from "./exporting.js";
import MarkdownIt from "./vendor-markdown.js";

const parser = new MarkdownIt({html: false}).disable("image");

function leaf(token) {
  if (token.type === "inline") return nodes(token.children);
  if (token.type === "code_inline") return el("code", {}, token.content);
  if (token.tag === "code") {
    return el("div", {className: "code"}, el("pre", {tabIndex: 0}, el("code", {}, token.content)), copyButton("Copy the code", () => token.content));
  }
  return token.tag ? el(token.tag) : token.content;
}

function container(token) {
  const href = token.attrGet("href"), start = token.attrGet("start");
  if (token.hidden || (href !== null && !/^(https?|mailto):/i.test(href))) return el("span");
  return el(token.tag, href ? {href, target: "_blank", rel: "noopener noreferrer"} : start ? {start} : {});
}

function nodes(tokens) {
  const open = [new DocumentFragment()];
  for (const token of tokens) {
    if (token.nesting < 0) open.pop();
    else if (token.nesting > 0) open.push(open.at(-1).appendChild(container(token)));
    else open.at(-1).append(leaf(token));
  }
  return open[0];
}

export const markdown = (text) => nodes(parser.parse(text, {}));
