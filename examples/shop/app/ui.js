// The pieces that every view is made from.
import { money } from './store.js';

/** @param {string} selector @param {ParentNode} [within] */
export const find = (selector, within = document) => /** @type {HTMLInputElement} */ (within.querySelector(selector));

/** @param {string} id */
export const copyOf = id => document.importNode(/** @type {HTMLTemplateElement} */ (document.getElementById(id)).content, true);

/** @param {string} view @param {{title?: string, tab?: string, back?: boolean}} frame */
export function show(view, { title = '', tab, back = false }) {
  find('main').replaceChildren(copyOf(`${view}-view`));
  find('header').hidden = !title;
  find('#title').textContent = title;
  find('#back').hidden = !back;
  find('nav').hidden = !tab;
  for (const link of document.querySelectorAll('nav a')) link.ariaCurrent = link.id === `tab-${tab}` ? 'page' : null;
  scrollTo(0, 0);
}

/** @param {ParentNode} card @param {import('./store.js').Product} product */
export function present(card, product) {
  find('.name', card).textContent = product.name;
  find('.price', card).textContent = money(product.cents);
  find('.picture', card).style.setProperty('--hue', String(product.hue));
  find('use', card).setAttribute('href', `icons.svg#${product.icon}`);
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const box = find('#toast');
  box.textContent = text;
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { box.hidden = true; }, 3500);
}

/** @param {string} question @param {string} consequence @param {string} verb @param {() => void} confirmed */
export function confirmThen(question, consequence, verb, confirmed) {
  find('#question').textContent = question;
  find('#consequence').textContent = consequence;
  find('#confirm-yes').textContent = verb;
  find('#confirm-yes').onclick = confirmed;
  /** @type {HTMLDialogElement} */ (document.getElementById('confirm')).showModal();
}

/** Sends the view's form once at a time, and shows what was wrong with it. @param {(fields: object) => Promise<void>} send */
export function onSubmit(send) {
  const form = /** @type {HTMLFormElement} */ (document.querySelector('main form'));
  const button = find('.primary', form), error = find('#error');
  form.onsubmit = async event => {
    event.preventDefault();
    button.disabled = error.hidden = true;
    try {
      await send(Object.fromEntries(/** @type {any} */ (new FormData(form))));
    } catch (problem) {
      error.textContent = /** @type {Error} */ (problem).message;
      button.disabled = error.hidden = false;
    }
  };
}
