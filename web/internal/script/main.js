// The entries that the Go side calls.
import { adoptAxe, audit } from "./audit.js";
import { Gone, elementOf, watchShadowRoots } from "./dom.js";
import { choose, sliderPath, copy, prepareField } from "./input.js";
import { observe, warmUp } from "./observe.js";
import { watchPending } from "./pending.js";
import { expectPress, pressMiss } from "./press.js";
import { reveal, scroll } from "./scroll.js";
import { watch, watchCopies } from "./watch.js";

/** @type {Record<string, (request: any) => unknown>} */
const entries = {
  observe,
  warmUp,
  expectPress,
  pressMiss,
  prepareField,
  choose,
  sliderPath,
  copy,
  scroll,
  reveal,
  adoptAxe,
  audit,
  localStorage: () => ({ ...localStorage }),
  sessionStorage: () => ({ ...sessionStorage }),
  setStorage: ({ key, value }) => localStorage.setItem(key, value),
  restoreStorage: (saved) => {
    for (const [key, value] of Object.entries(saved.localStorage ?? {})) localStorage.setItem(key, value);
    for (const [key, value] of Object.entries(saved.sessionStorage ?? {})) sessionStorage.setItem(key, value);
  },
  clearStorage: () => [localStorage, sessionStorage].forEach((storage) => storage.clear()),
};

// Taken now, because some libraries replace them.
const { parse, stringify } = JSON;

/** @param {string} name @param {string} request */
async function call(name, request) {
  try {
    return stringify({ result: await entries[name](parse(request)) });
  } catch (error) {
    if (error instanceof Gone) return stringify({ gone: true });
    if (error instanceof RangeError || error instanceof DOMException) return stringify({ refusal: error.message });
    throw error;
  }
}

if (Reflect.defineProperty(globalThis, Symbol.for("tapfarm"), { value: { call, element: elementOf } })) {
  watchPending();
  watchShadowRoots();
  watchCopies();
  watch();
}
