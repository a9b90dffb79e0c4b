// One prompt to two models or adapters, side by side.

import {el, errorBox, fill, showError} from "./dom.js";
import {field, runForm, sendsOnEnter} from "./forms.js";
import {chatCall, newReply, replyView, settings, stream} from "./reply.js";
import {kept} from "./storage.js";

const SIDES = ["Left", "Right"];

// `choices` gives a Map from each name to {model, adapter}.
export function compare(name, choices) {
  const [state, save] = kept(name, {values: {}, answers: []}), {values} = state;
  const pickers = SIDES.map((side) => field(side, "select", {name: side, required: true}));
  const columns = el("div", {className: "columns"}), box = sendsOnEnter(el("textarea", {name: "prompt", rows: 3, required: true}));
  let last = null;

  function callTo(chosen) {
    const {model, adapter} = choices().get(chosen);
    return {model, ...chatCall(values, [{role: "user", content: values.prompt}], adapter && {model: adapter})};
  }

  function column(answer) {
    const view = replyView(answer.reply), error = errorBox();
    showError(error, answer.error);
    columns.append(el("section", {className: "stack", ariaLabel: answer.name}, el("h2", {}, answer.name), view.node, error));
    return {view, error};
  }

  async function submit(signal) {
    const calls = SIDES.map((side) => callTo(values[side]));
    [last] = calls;
    state.answers = SIDES.map((side) => ({name: values[side], reply: newReply()}));
    fill(columns);
    await Promise.all(state.answers.map(async (answer, index) => {
      const {view, error} = column(answer);
      await stream(calls[index].model, calls[index], signal, answer.reply, view.draw).catch(({name, message}) => {
        showError(error, answer.error = {name, message});
      });
    }));
  }

  // The list of models changes while the view is open.
  function refresh() {
    const names = [...choices().keys()];
    pickers.forEach(({control}, index) => {
      if ([...control.options].map((one) => one.value).join() === names.join()) return;
      const wanted = saved[SIDES[index]] = control.value || saved[SIDES[index]];
      fill(control, names.map((one) => new Option(one)));
      // A model that is gone leaves the choice empty, since no other may answer in its place.
      control.value = wanted || (names[index] ?? names[0]);
      values[SIDES[index]] = control.value;
    });
  }

  const saved = {...values}, fields = [el("div", {className: "columns"}, pickers), el("label", {}, "Prompt", box), settings()];
  const form = runForm({action: "Send to both", values, save, fields, submit});
  state.answers.forEach(column);
  return {nodes: [form.form, form.error, columns], error: form.error, stop: form.stop, refresh, call: () => last ?? (form.check(), callTo(values.Left))};
}
