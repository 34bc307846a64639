// Shows the view that the address names.
import { applyTheme, login, settings, signup } from './account.js';
import { product, products } from './browse.js';
import { cart, checkout, ordered } from './buy.js';
import { state } from './store.js';
import { find, show } from './ui.js';

const views = new Map(Object.entries({ login, signup, products, cart, checkout, ordered, settings }));

async function route() {
  const [, name = state.account ? 'products' : 'login', id] = location.hash.split('/');
  document.querySelector('dialog')?.close();
  try {
    const view = name === 'products' && id ? () => product(id) : views.get(name);
    if (!view) throw new Error('There is no such page.');
    await view();
  } catch (problem) {
    show('missing', { title: 'Trailhead', tab: 'shop' });
    find('#problem').textContent = /** @type {Error} */ (problem).message;
  }
}

find('#back').onclick = () => history.back();
addEventListener('hashchange', route);
applyTheme();
route();
