// Signing in and out, and settings.
import { request, save, state } from './store.js';
import { confirmThen, find, onSubmit, show, toast } from './ui.js';

/** @param {string} path */
const enterThrough = path => onSubmit(async fields => {
  state.account = await request(path, fields);
  save();
  location.replace('#/products');
});

export function login() {
  show('login', {});
  enterThrough('login');
}

export function signup() {
  show('signup', { title: 'New account', back: true });
  enterThrough('accounts');
}

export function applyTheme() {
  document.documentElement.classList.toggle('dark', Boolean(state.settings['dark-mode']));
}

function leave() {
  Object.assign(state, { account: null, cart: [], order: null });
  save();
  location.replace('#/login');
}

export function settings() {
  show('settings', { title: 'Your settings', tab: 'settings' });
  find('#signed-in').textContent = state.account ? `Signed in as ${state.account.email}` : 'You are browsing as a guest';
  find('#sign-out').hidden = find('#delete-account').hidden = !state.account;
  find('#to-login').hidden = Boolean(state.account);
  for (const id of ['notifications', 'newsletter', 'dark-mode']) {
    const control = find(`#${id}`);
    control.checked = Boolean(state.settings[id]);
    control.onchange = () => {
      state.settings[id] = control.checked;
      save();
      applyTheme();
    };
  }
  find('#sign-out').onclick = leave;
  find('#delete-account').onclick = () => confirmThen('Delete your account?', 'This cannot be undone.', 'Delete', () => {
    leave();
    toast('Account deleted');
  });
}
