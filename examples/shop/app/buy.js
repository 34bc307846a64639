// The cart, the checkout and the receipt.
import { cartCents, changeQuantity, money, request, save, state } from './store.js';
import { confirmThen, copyOf, find, onSubmit, present, show } from './ui.js';

/** @param {import('./store.js').Line} line */
function cartRow(line) {
  const row = copyOf('cart-row'), { product } = line;
  /** @param {number} by */
  const change = by => {
    changeQuantity(product, by);
    fillCart();
  };
  present(row, product);
  find('.quantity', row).textContent = `Qty ${line.quantity}`;
  find('.less', row).disabled = line.quantity === 1;
  find('.less', row).onclick = () => change(-1);
  find('.more', row).onclick = () => change(1);
  find('.remove', row).onclick = () => confirmThen('Remove this item?', `${product.name} will leave your cart.`, 'Yes, remove', () => change(-line.quantity));
  return row;
}

function fillCart() {
  find('#empty').hidden = state.cart.length > 0;
  find('#filled').hidden = state.cart.length === 0;
  find('#lines').replaceChildren(...state.cart.map(cartRow));
  find('#total').textContent = `Total: ${money(cartCents())}`;
}

export function cart() {
  show('cart', { title: 'Your cart', tab: 'cart' });
  fillCart();
}

export function checkout() {
  if (!state.cart.length) return location.replace('#/cart');
  show('checkout', { title: 'Delivery details', back: true });
  const update = () => {
    find('#total').textContent = `Total: ${money(cartCents() + (find('#express').checked ? 900 : 0))}`;
    find('#place-order').disabled = !find('#terms').checked;
  };
  for (const id of ['#standard', '#express', '#terms']) find(id).onchange = update;
  update();
  onSubmit(async fields => {
    const items = state.cart.map(({ product, quantity }) => ({ id: product.id, quantity }));
    state.order = await request('orders', { ...fields, items });
    state.cart = [];
    save();
    location.replace('#/ordered');
  });
}

export function ordered() {
  if (!state.order) return location.replace('#/cart');
  show('ordered', { title: 'Receipt', tab: 'cart' });
  find('#order-number').textContent = `Order number ${state.order.number}`;
  find('#paid').textContent = `You paid ${money(state.order.cents)}`;
}
