import {dataUrl, el, field, hint, number, numbers, row, showError} from "./dom.js";
import {markdown} from "./markdown.js";

function add(reply, delta) {
  reply.content += delta.content ?? "";
  if (delta.reasoning_content) reply.reasoning_content = (reply.reasoning_content ?? "") + delta.reasoning_content;
  for (const {index, id, function: part} of delta.tool_calls ?? []) {
    const call = (reply.tool_calls ??= [])[index] ??= {id, type: "function", function: {name: "", arguments: ""}};
    call.function.name += part.name ?? "";
    call.function.arguments += part.arguments ?? "";
  }
}

// The reply's nodes, and a function that brings them up to date.
function replyView(reply) {
  const thought = el("div"), reasoning = el("details", {hidden: true, open: true}, el("summary", {}, "Reasoning"), thought);
  const text = el("div", {className: "markdown"}), calls = el("div"), figures = hint("");
  const draw = (said) => {
    reasoning.hidden = !reply.reasoning_content;
    thought.textContent = reply.reasoning_content ?? "";
    text.replaceChildren(markdown(reply.content));
    calls.replaceChildren(...(reply.tool_calls ?? []).map(
      ({function: call}) => el("pre", {className: "call", tabIndex: 0}, `${call.name}(${call.arguments})`),
    ));
    figures.textContent = said;
  };
  return [el("div", {className: "message assistant"}, reasoning, text, calls, figures), draw];
}

function parsedTools(text) {
  try {
    return text.trim() ? {tools: [JSON.parse(text)].flat()} : {};
  } catch (error) {
    throw new Error(`Tools must be JSON: ${error.message}`);
  }
}

export function chat(model) {
  let history = [], running = null, lastCall = null;
  const messages = el("div", {className: "messages", role: "log", tabIndex: 0, ariaLabel: "Conversation"});
  const send = el("button", {className: "primary"}, "Send");
  const stop = el("button", {type: "button", hidden: true, onclick: () => running.abort()}, "Stop");
  const clear = el("button", {type: "button"}, "New chat");
  const form = el(
    "form", {className: "stack"},
    el("details", {}, el("summary", {}, "Settings and images"), el(
      "div", {className: "stack"},
      field("System message", "textarea", {name: "system", rows: 2}),
      row(number("Temperature", "temperature", 0, 2, "any"), number("Top p", "top_p", 0, 1, "any"), number("Most tokens", "max_tokens", 1, "")),
      field("Tools, as OpenAI's JSON", "textarea", {name: "tools", rows: 2}),
      field("Images for the next message", "input", {name: "images", type: "file", accept: "image/*", multiple: true}),
    )),
    el("textarea", {name: "message", rows: 2, required: true, ariaLabel: "Message"}),
    row(send, stop, clear),
  );
  const {system, tools, images, message} = form.elements;

  // A tool's result has to come before anything else.
  const unanswered = () => (history.findLast((one) => one.role === "assistant")?.tool_calls ?? [])
    .find((call) => !history.some((one) => one.tool_call_id === call.id));
  const prompt = () => {
    message.placeholder = unanswered() ? `The result of ${unanswered().function.name}` : "Message. Enter sends it.";
  };

  async function typed() {
    if (unanswered()) return {role: "tool", tool_call_id: unanswered().id, content: message.value};
    const urls = await Promise.all([...images.files].map(dataUrl));
    const parts = [...urls.map((url) => ({type: "image_url", image_url: {url}})), {type: "text", text: message.value}];
    return {role: "user", content: urls.length ? parts : message.value};
  }

  const callFor = (turns) => ({
    path: "v1/chat/completions",
    body: {
      messages: [...system.value ? [{role: "system", content: system.value}] : [], ...turns],
      ...numbers(form), ...parsedTools(tools.value), stream: true, stream_options: {include_usage: true},
    },
  });

  async function answer(call) {
    const reply = {role: "assistant", content: ""}, [node, draw] = replyView(reply);
    let tokens = 0, first, frame;
    const update = () => {
      const seconds = (performance.now() - first) / 1000, atEnd = messages.scrollHeight - messages.scrollTop < messages.clientHeight + 60;
      draw(tokens > 1 ? `${tokens} tokens, ${((tokens - 1) / seconds).toFixed(1)} tokens/s` : "");
      if (atEnd) messages.scrollTop = messages.scrollHeight;
      frame = null;
    };
    messages.append(node);
    try {
      for await (const {choices, usage} of model.events(call, running.signal)) {
        const delta = choices[0]?.delta ?? {};
        add(reply, delta);
        if (delta.content || delta.reasoning_content || delta.tool_calls) [first, tokens] = [first ?? performance.now(), tokens + 1];
        tokens = usage?.completion_tokens ?? tokens;
        frame ??= requestAnimationFrame(update);
      }
    } catch (error) {
      // A call that was cut has no whole arguments.
      delete reply.tool_calls;
      if (!tokens) {
        node.remove();
        throw error;
      }
      showError(error);
    }
    cancelAnimationFrame(frame);
    update();
    history.push(reply);
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (running) return;
    running = new AbortController();
    [send.disabled, clear.disabled, stop.hidden] = [true, true, false];
    showError(null);
    const text = message.value, turn = await typed();
    const shown = typeof turn.content === "string" ? [] : turn.content.slice(0, -1);
    const node = el("div", {className: "message user"}, shown.map((one) => el("img", {src: one.image_url.url, alt: "Your image"})), text);
    messages.append(node);
    messages.scrollTop = messages.scrollHeight;
    history.push(turn);
    message.value = "";
    try {
      if (!unanswered()) await answer(lastCall = callFor(history));
      images.value = "";
    } catch (error) {
      // The message goes back into the box, to be sent again.
      history.pop();
      node.remove();
      message.value ||= text;
      showError(error);
    }
    [running, send.disabled, clear.disabled, stop.hidden] = [null, false, false, true];
    prompt();
    message.focus();
  };
  message.onkeydown = (event) => {
    if (event.key === "Escape") running?.abort();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  clear.onclick = () => {
    [history, lastCall] = [[], null];
    messages.replaceChildren();
    prompt();
  };
  prompt();
  const call = async () => (message.value || !lastCall ? callFor([...history, await typed()]) : lastCall);
  return {nodes: [messages, form], call};
}
