// The list of products, and the page of one.
import { changeQuantity, request, state } from './store.js';
import { copyOf, find, present, show, toast } from './ui.js';

/** @typedef {import('./store.js').Product} Product */

/** @param {Product} product */
function addToCart(product) {
  changeQuantity(product, 1);
  toast('Added to cart');
}

/** @param {Product} product */
function productRow(product) {
  const row = copyOf('product-row');
  present(row, product);
  find('.product', row).setAttribute('href', `#/products/${product.id}`);
  find('.add', row).onclick = () => addToCart(product);
  return row;
}

export async function products() {
  show('products', { title: 'Trailhead', tab: 'shop' });
  find('#greeting').textContent = state.account ? `Hello, ${state.account.name}` : 'Hello, guest';
  const search = find('#search'), list = find('#products'), count = find('#result-count');
  async function load() {
    const query = search.value;
    try {
      /** @type {Product[]} */
      const found = await request(`products?q=${encodeURIComponent(query.slice(0, 200))}`);
      if (query !== search.value) return;
      list.replaceChildren(...found.map(productRow));
      count.textContent = found.length === 1 ? '1 product' : `${found.length || 'No'} products`;
    } catch (problem) {
      count.textContent = /** @type {Error} */ (problem).message;
    }
  }
  search.oninput = load;
  await load();
}

/** @param {string} id */
export async function product(id) {
  const asked = location.hash, found = await request(`products/${encodeURIComponent(id)}`);
  if (location.hash !== asked) return;
  show('product', { title: found.category, tab: 'shop', back: true });
  present(find('main'), found);
  find('#about').textContent = found.about;
  find('#add-to-cart').onclick = () => addToCart(found);
}
