// The journey of ../speed/testdata/journey.yaml, as a WebdriverIO user would write it.
// Usage: node journey.mjs APPIUM_URL SERIAL ADB_PORT. It prints the milliseconds that the steps took.
import { remote } from 'webdriverio';

const [address, udid, adbPort] = process.argv.slice(2);
const url = new URL(address);
const app = 'dev.tapfarm.demo';
const driver = await remote({
  hostname: url.hostname, port: Number(url.port), path: url.pathname, logLevel: 'silent',
  waitforTimeout: 10_000, waitforInterval: 100,
  capabilities: {
    platformName: 'Android', 'appium:automationName': 'UiAutomator2', 'appium:udid': udid, 'appium:adbPort': Number(adbPort),
    'appium:suppressKillServer': true, 'appium:settings[waitForIdleTimeout]': 0, 'appium:settings[waitForSelectorTimeout]': 0,
  },
});

const id = (/** @type {string} */ name) => `id=${app}:id/${name}`;
const text = (/** @type {string} */ words) => `android=new UiSelector().text("${words}")`;

async function shown(/** @type {string} */ selector) {
  const element = await driver.$(selector);
  await element.waitForExist();
  return element;
}
const tap = async (/** @type {string} */ selector) => (await shown(selector)).click();

try {
  await driver.execute('mobile: clearApp', { appId: app });
  await driver.execute('mobile: activateApp', { appId: app });
  const started = performance.now();
  await (await shown(id('email'))).setValue('ada@example.com');
  await (await shown(id('password'))).setValue('correct-horse');
  await tap(id('sign-in'));
  await shown(text('Hello, Ada'));
  await tap(text('Cobalt Mug'));
  await shown(id('add-to-cart'));
  await tap(id('add-to-cart'));
  await shown(text('Added to cart'));
  await tap(id('tab-cart'));
  await shown(text('Total: $12.00'));
  await tap('~Increase quantity');
  await shown(text('Total: $24.00'));
  await tap(id('tab-settings'));
  await shown(text('Signed in as ada@example.com'));
  const newsletter = await shown(id('newsletter'));
  if (await newsletter.getAttribute('checked') !== 'true') await newsletter.click();
  await tap(id('delete-account'));
  await shown(text('Delete your account?'));
  await tap(text('Cancel'));
  await tap(id('sign-out'));
  await shown(id('guest'));
  console.log(Math.round(performance.now() - started));
} finally {
  await driver.deleteSession();
}
