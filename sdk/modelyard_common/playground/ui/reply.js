// A model's reply: its settings, its stream and its view. The chat and the comparison share them.

import {el, fill, hint, row, say} from "./dom.js";
import {copyButton} from "./exporting.js";
import {checkbox, given, number, text} from "./forms.js";
import {markdown} from "./markdown.js";

// Over a shorter time, the network decides the figure.
const LEAST_TIMED_SECONDS = 0.05;
const ENDINGS = {
  length: "Cut off: the reply reached Most tokens, or the end of the model's context.",
  content_filter: "Cut off by the provider's content filter.",
  stopped: "Stopped before it ended.",
  failed: "Cut off by an error.",
};

export const settings = (...more) => el("details", {className: "settings"}, el("summary", {}, "Settings"), el(
  "div", {className: "stack"},
  text("System message", "system", 2, false),
  row(number("Temperature", "temperature", 0, 2, "any"), number("Top p", "top_p", 0, 1, "any"), number("Most tokens", "max_tokens", 1)),
  checkbox("Switch thinking off", "noThinking"),
  more,
));

export const chatCall = (values, messages, fields) => ({
  path: "v1/chat/completions",
  body: {
    messages: [...values.system ? [{role: "system", content: values.system}] : [], ...messages],
    ...given(values, ["temperature", "top_p", "max_tokens"]),
    ...values.noThinking && {chat_template_kwargs: {enable_thinking: false}},
    ...fields, stream: true, stream_options: {include_usage: true},
  },
});

// Its ending stays `stopped` if the page is reloaded meanwhile.
export const newReply = () => ({role: "assistant", content: "", reasoning: "", calls: [], tokens: 0, seconds: 0, ending: "stopped"});

// The calls of a reply that was cut off may lack part of their arguments.
export const wholeCalls = (reply) => (reply.ending in ENDINGS ? [] : reply.calls);

function add(reply, delta) {
  reply.content += delta.content ?? delta.refusal ?? "";
  reply.reasoning += delta.reasoning_content ?? "";
  for (const {index, id, function: part} of delta.tool_calls ?? []) {
    const call = reply.calls[index] ??= {id, type: "function", function: {name: "", arguments: ""}};
    call.function.name += part.name ?? "";
    call.function.arguments += part.arguments ?? "";
  }
}

function figures({tokens, seconds, wait, target}) {
  return [
    tokens && `${tokens} ${tokens === 1 ? "token" : "tokens"}`,
    seconds >= LEAST_TIMED_SECONDS && `${((tokens - 1) / seconds).toFixed(1)} tokens/s`,
    wait && `First after ${wait.toFixed(2)} s`,
    target && `Answered by ${target}`,
  ].filter(Boolean).join(" · ");
}

// The reply's node, and a function that brings it up to date.
export function replyView(reply) {
  const thought = el("div"), reasoning = el("details", {open: true}, el("summary", {}, "Reasoning"), thought);
  const content = el("div", {className: "markdown"}), calls = el("div"), ending = el("p", {className: "notice"}), said = hint();
  const copy = copyButton("Copy the reply", () => reply.content);
  let drawn = null;
  function draw(isRunning) {
    reasoning.hidden = !reply.reasoning;
    say(thought, reply.reasoning);
    if (drawn !== reply.content) fill(content, markdown(drawn = reply.content));
    fill(calls, reply.calls.map(({function: call}) => el("pre", {className: "call", tabIndex: 0}, `${call.name}(${call.arguments})`)));
    // The error itself tells of a reply that never began.
    say(ending, isRunning || (reply.ending === "failed" && !reply.tokens) ? "" : ENDINGS[reply.ending]);
    say(said, figures(reply) || (isRunning ? "Waiting for the model…" : ""));
    copy.hidden = isRunning || !reply.content;
  }
  draw(false);
  return {node: el("div", {className: "message assistant"}, reasoning, content, calls, ending, row(said, copy)), draw};
}

// Fills the reply in, and calls `draw` at most once a frame.
export async function stream(model, call, signal, reply, draw) {
  const began = performance.now();
  let frame = null, ending = "stop";
  draw(true);
  try {
    for await (const {choices: [choice], usage, target} of model.events(call, signal)) {
      const delta = choice?.delta ?? {}, seconds = (performance.now() - began) / 1000;
      add(reply, delta);
      if (delta.content || delta.refusal || delta.reasoning_content || delta.tool_calls) {
        reply.wait ??= seconds;
        Object.assign(reply, {tokens: reply.tokens + 1, seconds: seconds - reply.wait});
      }
      Object.assign(reply, {tokens: usage?.completion_tokens ?? reply.tokens, target});
      ending = choice?.finish_reason ?? ending;
      frame ??= requestAnimationFrame(() => {
        frame = null;
        draw(true);
      });
    }
    reply.ending = ending;
  } catch (error) {
    reply.ending = error.name === "AbortError" ? "stopped" : "failed";
    throw error;
  } finally {
    cancelAnimationFrame(frame);
    draw(false);
  }
}
