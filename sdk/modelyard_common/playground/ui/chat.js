// The chat. A turn that got no answer stays on screen, and is not sent with later ones.

import {button, el, fill, hint, notice, row, showError} from "./dom.js";
import {attachments, preview, runForm, sendsOnEnter, text} from "./forms.js";
import {chatCall, newReply, replyView, settings, stream, wholeCalls} from "./reply.js";
import {kept} from "./storage.js";

const TOO_LONG = "context_length_exceeded";

function messageOf(turn) {
  const {role, content} = turn;
  if (role === "tool") return {role, content, tool_call_id: turn.call.id};
  if (role === "assistant") {
    const calls = wholeCalls(turn);
    return {role, content, ...turn.reasoning && {reasoning_content: turn.reasoning}, ...calls.length && {tool_calls: calls}};
  }
  const images = turn.files.map((url) => ({type: "image_url", image_url: {url}}));
  return {role, content: images.length ? [...images, ...content ? [{type: "text", text: content}] : []] : content};
}

function toolsOf({tools}) {
  try {
    return tools.trim() ? {tools: [JSON.parse(tools)].flat()} : {};
  } catch (error) {
    throw new Error(`Tools, in the settings, must be JSON: ${error.message}`);
  }
}

// The server knows an image only by its place in the request.
function withFileNames(error, {body}) {
  const message = error.message.replace(/messages\[(\d+)\]\.content\[(\d+)\]/, (place, turn, part) => (
    body.messages[turn]?.content[part]?.image_url?.url.name ?? place
  ));
  return message === error.message ? error : new Error(message);
}

const isSent = (turn) => !turn.failure && !turn.isLeftOut && (turn.role !== "assistant" || turn.tokens > 0);

// A tool's result has to come before anything else.
function unanswered(turns) {
  const at = turns.findLastIndex((one) => one.role === "assistant");
  return at < 0 ? undefined : wholeCalls(turns[at])[turns.length - at - 1];
}

// The older half of the exchanges before the current one, which leaves room for the reply too.
function olderHalf(turns) {
  const starts = turns.flatMap((one, index) => (one.role === "user" ? [index] : []));
  return turns.slice(0, starts[Math.floor(starts.length / 2)] ?? 0);
}

// Keeps the log's end in sight, also as an image loads or the form grows, until the user scrolls up.
function follower(log) {
  let isFollowing = true, top = 0;
  function follow(again) {
    isFollowing ||= again === true;
    if (isFollowing) log.scrollTop = log.scrollHeight;
    top = log.scrollTop;
  }
  log.onscroll = () => {
    const isAtEnd = log.scrollHeight - log.scrollTop < log.clientHeight + 20;
    [isFollowing, top] = [isAtEnd || (isFollowing && log.scrollTop >= top), log.scrollTop];
  };
  log.addEventListener("load", follow, true);
  new ResizeObserver(follow).observe(log);
  return follow;
}

export function chat(name) {
  const [state, save] = kept(name, {values: {}, turns: [], cleared: [], mayLeaveOut: false}), {values} = state;
  const log = el("div", {className: "messages", role: "log", tabIndex: 0, ariaLabel: "Conversation"});
  const box = sendsOnEnter(el("textarea", {name: "message", rows: 2, ariaLabel: "Message"}));
  const images = attachments("Images for the message", values, {accept: "image/*", multiple: true});
  const clear = button("New chat", newChat), undo = button("Undo", undoNewChat);
  const views = new WeakMap(), follow = follower(log);
  let lastCall = null;

  const sent = () => state.turns.filter(isSent);
  const callFor = (turns) => chatCall(values, turns.map(messageOf), toolsOf(values));

  function typed() {
    const call = unanswered(sent());
    return call ? {role: "tool", content: box.value, call} : {role: "user", content: box.value, files: values.files};
  }

  function remove(turn) {
    state.turns = state.turns.filter((one) => one !== turn);
    views.delete(turn);
  }

  function edit(turn) {
    if (form.isRunning()) return;
    remove(turn);
    box.value = [turn.content, box.value].filter(Boolean).join("\n");
    images.set([...turn.files ?? [], ...values.files]);
    draw();
    box.focus();
  }

  function sendAgain(turn, mayLeaveOut) {
    box.focus();
    form.run((signal) => {
      state.mayLeaveOut ||= mayLeaveOut;
      return send(turn, signal);
    });
  }

  function failureView(turn) {
    const small = {className: "small"}, isTooLong = turn.failure === TOO_LONG;
    const fits = turn.role === "tool" ? unanswered(sent())?.id === turn.call.id : !unanswered(sent());
    const again = isTooLong
      ? button("Leave out older turns and send", () => sendAgain(turn, true), small)
      : button("Send again", () => sendAgain(turn, false), small);
    return row(hint("Not answered."), fits && again, button("Edit", () => edit(turn), small));
  }

  function nodeOf(turn) {
    if (turn.role === "assistant") return (views.get(turn) ?? views.set(turn, replyView(turn)).get(turn)).node;
    const title = turn.call && hint(`The result of ${turn.call.function.name}`);
    const message = el("div", {className: `message ${turn.role}`}, title, turn.files?.map(preview), turn.content);
    return turn.failure ? el("div", {className: "failed"}, message, failureView(turn)) : message;
  }

  function drawControls() {
    const call = unanswered(sent());
    box.placeholder = call ? `The result of ${call.function.name}` : "Message. Enter sends it.";
    clear.ariaDisabled = String(!state.turns.length);
    undo.ariaDisabled = String(!state.cleared.length);
  }

  function draw() {
    const lastLeftOut = state.turns.findLast((one) => one.isLeftOut);
    fill(log, state.turns.map((turn) => [
      nodeOf(turn), turn === lastLeftOut && notice("The turns above are left out, since the model's context is full."),
    ]));
    follow(true);
    drawControls();
    save();
  }

  async function answer(signal) {
    const reply = newReply(), call = lastCall = callFor(sent()), turns = state.turns;
    turns.push(reply);
    draw();
    try {
      await stream(own.model, call, signal, reply, (isRunning) => {
        views.get(reply).draw(isRunning);
        follow();
      });
    } catch (error) {
      if (reply.tokens) throw error;
      turns.pop();
      if (error.code !== TOO_LONG) throw withFileNames(error, call);
      const older = olderHalf(sent());
      if (!older.length) throw new Error(`This does not fit the model's context even with no earlier turns. ${error.message}`);
      if (!state.mayLeaveOut) throw Object.assign(new Error("The conversation no longer fits the model's context."), {code: TOO_LONG});
      older.forEach((one) => { one.isLeftOut = true; });
      try {
        await answer(signal);
      } finally {
        // A message that is refused all the same must not cost the conversation.
        if (turns.at(-1).role !== "assistant") older.forEach((one) => { one.isLeftOut = false; });
      }
    }
  }

  async function send(turn, signal) {
    remove(turn);
    const turns = state.turns;
    turns.push(Object.assign(turn, {failure: null}));
    try {
      if (unanswered(sent())) draw();
      else await answer(signal);
    } catch (error) {
      if (turns.at(-1) === turn) {
        turn.failure = error.code === TOO_LONG ? TOO_LONG : "failed";
        draw();
      }
      throw error;
    } finally {
      drawControls();
    }
  }

  function submit(signal) {
    const turn = typed();
    if (!turn.content.trim() && !turn.files?.length) return box.focus();
    toolsOf(values);
    box.value = "";
    if (turn.files) images.set([]);
    form.read();
    return send(turn, signal);
  }

  function replaceTurns(turns) {
    form.stop();
    showError(form.error, null);
    Object.assign(state, {turns, mayLeaveOut: false});
    lastCall = null;
    draw();
  }

  function newChat() {
    if (!state.turns.length) return;
    state.cleared.push(state.turns);
    replaceTurns([]);
  }

  // A chat that was begun meanwhile goes to the far end of the cleared ones, so that none is lost.
  function undoNewChat() {
    if (!state.cleared.length) return;
    if (state.turns.length) state.cleared.unshift(state.turns);
    replaceTurns(state.cleared.pop());
  }

  const tools = text("Tools, as OpenAI's JSON", "tools", 2, false);
  const form = runForm({action: "Send", values, save, fields: [settings(tools), images.node, box], buttons: [clear, undo], submit});
  const own = {
    nodes: [log, form.error, form.form],
    error: form.error,
    stop: form.stop,
    call: () => lastCall ?? callFor([...sent(), {...typed(), content: box.value || "Hello"}]),
  };
  draw();
  return own;
}
