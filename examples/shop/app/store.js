// What the app remembers, and its line to the server.

/** @typedef {{id: number, name: string, about: string, cents: number, icon: string, hue: number}} Product */
/** @typedef {{product: Product, quantity: number}} Line */

// Inside an app's WebView the shop starts afresh at each launch, because tests cannot clear an iPhone app's data.
const storage = /; wv\)|iPhone(?!.*Safari)/.test(navigator.userAgent) ? sessionStorage : localStorage;

/**
 * @type {{account: {name: string, email: string} | null, cart: Line[],
 *   order: {number: number, cents: number} | null, settings: Record<string, boolean>}}
 */
export const state = {
  account: null, cart: [], order: null, settings: { notifications: true },
  ...JSON.parse(storage.getItem('trailhead') ?? '{}'),
};

export function save() {
  storage.setItem('trailhead', JSON.stringify(state));
}

/** @param {Product} product @param {number} change */
export function changeQuantity(product, change) {
  let line = state.cart.find(one => one.product.id === product.id);
  if (!line) state.cart.push(line = { product, quantity: 0 });
  line.quantity = Math.min(line.quantity + change, 99);
  state.cart = state.cart.filter(one => one.quantity > 0);
  save();
}

export const cartCents = () => state.cart.reduce((sum, line) => sum + line.product.cents * line.quantity, 0);

/** @param {number} cents */
export const money = cents => `$${(cents / 100).toFixed(2)}`;

/** @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function request(path, body) {
  const response = await fetch(`api/${path}`, body && { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error('You are offline. Check your connection.')));
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? 'Something went wrong. Try again.');
  return answer;
}
