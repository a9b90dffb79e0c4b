// The caller's own usage, against its budget.

import {button, el, errorBox, fill, hint, row, showError} from "./dom.js";
import {copyTable} from "./exporting.js";
import {keyOf} from "./keys.js";
import {table} from "./tables.js";

const REFRESH_MILLISECONDS = 3000;
const COUNTS = {requests: "Requests", prompt_tokens: "Prompt tokens", cached_tokens: "Cached", completion_tokens: "Reply tokens"};
const LIMITS = {tokens_per_minute: "tokens a minute", requests_per_minute: "requests a minute", concurrency: "requests at a time"};
const count = (number) => number.toLocaleString("en");

function gauge(title, used, most, write) {
  const share = Number(most) ? Number(used) / Number(most) : 1;
  const meter = el("meter", {max: 1, low: 0.8, high: 0.999, optimum: 0, value: share});
  return el("label", {}, `${title}: ${write(used)} of ${write(most)} (${Math.floor(100 * share)}%)`, meter);
}

function againstBudget({budget, spent}) {
  if (!budget) return hint(`There is no budget. This month has taken ${count(spent.tokens)} tokens, and cost ${spent.cost}.`);
  const pairs = [["Tokens", spent.tokens, budget.tokens, count], ["Cost", spent.cost, budget.cost, String]].filter((one) => one[2] !== undefined);
  const isSpent = pairs.some(([, used, most]) => Number(used) >= Number(most));
  const renewal = `renews on ${budget.renews.slice(0, 10)}, at midnight UTC`;
  return [
    pairs.map((one) => gauge(...one)),
    isSpent ? el("p", {className: "notice"}, `The budget is spent. Requests are refused until it ${renewal}.`) : hint(`The budget for the ${budget.period} ${renewal}.`),
  ];
}

function report(answer) {
  const limits = Object.entries(answer.limits ?? {}).map(([name, most]) => `${count(most)} ${LIMITS[name]}`);
  const titles = ["Key", "Model", "Cost", ...Object.values(COUNTS)];
  const rows = (write) => answer.usage.map((one) => [one.key, one.model, one.cost, ...Object.keys(COUNTS).map((name) => write(one[name]))]);
  const cells = rows(count).map((own) => own.map((text) => el("td", {}, text)));
  return [
    el("h2", {}, answer.caller), againstBudget(answer), limits.length > 0 && hint(`Limits: ${limits.join(", ")}.`),
    el("h2", {}, `Usage in ${answer.month}`), cells.length ? [table(titles, cells), row(copyTable(() => [titles, ...rows(Number)]))] : hint("There is none yet."),
  ];
}

export function usage(list) {
  const node = el("div", {className: "stack usage"}), error = errorBox();
  let shown = null, readAt = -Infinity, readWith, isReading = false;

  async function read(isQuiet) {
    isReading = true;
    try {
      const answer = await list.json("v1/usage", null, isQuiet), text = JSON.stringify(answer);
      // An unchanged report stays, and with it the focus and the selection.
      if (text !== shown) fill(node, report(answer));
      shown = text;
      showError(error, null);
      readAt = performance.now();
    } catch (failure) {
      shown = null;
      fill(node, row(button("Try again", () => read())));
      showError(error, failure);
      // Whoever has declined to give a key is not asked again.
      readAt = failure.status === 401 ? Infinity : performance.now();
    }
    [readWith, isReading] = [keyOf(list), false];
  }

  function refresh() {
    if (!isReading && (readWith !== keyOf(list) || performance.now() > readAt + REFRESH_MILLISECONDS)) read(readAt > -Infinity);
  }

  return {nodes: [error, node], error, refresh, stop() {}, call: () => ({model: list, path: "v1/usage"})};
}
