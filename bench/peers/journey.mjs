// The journey of ../speed/testdata/journey.yaml, as a WebdriverIO user would write it.
// Usage: node journey.mjs explicit|lean android|ios APPIUM_URL [UDID ADB_PORT|WDA_URL]. It prints the milliseconds that the steps took.
// A hub chooses the device and the way to it, and takes a user and password in its URL.
// "explicit" waits for each element before it uses it. "lean" waits only if the first find fails, which is the least that a script can ask.
import { remote } from 'webdriverio';

const [style, platform, address, udid, route] = process.argv.slice(2);
const url = new URL(address), ios = platform === 'ios';
const app = 'dev.tapfarm.demo';
const driver = await remote({
  hostname: url.hostname, port: Number(url.port), path: url.pathname, logLevel: 'silent',
  user: url.username || undefined, key: url.password || undefined, connectionRetryTimeout: 900_000,
  waitforTimeout: 10_000, waitforInterval: 100,
  capabilities: ios ? {
    platformName: 'iOS', 'appium:automationName': 'XCUITest', 'appium:udid': udid, 'appium:webDriverAgentUrl': route, 'appium:platformVersion': '26.2',
    'appium:skipLogCapture': true, 'appium:settings[waitForIdleTimeout]': 0, 'appium:settings[animationCoolOffTimeout]': 0,
  } : {
    platformName: 'Android', 'appium:automationName': 'UiAutomator2', 'appium:udid': udid, 'appium:adbPort': route ? Number(route) : undefined,
    'appium:suppressKillServer': true, 'appium:settings[waitForIdleTimeout]': 0, 'appium:settings[waitForSelectorTimeout]': 0,
  },
});

const id = (/** @type {string} */ name) => ios ? `~${name}` : `id=${app}:id/${name}`;
const text = (/** @type {string} */ words) => ios ? `-ios predicate string:label == "${words}"` : `android=new UiSelector().text("${words}")`;

async function shown(/** @type {string} */ selector) {
  const element = await driver.$(selector);
  if (style === 'explicit' || !element.elementId) await element.waitForExist();
  return element;
}
const tap = async (/** @type {string} */ selector) => (await shown(selector)).click();

try {
  if (!ios) await driver.execute('mobile: clearApp', { appId: app });
  await driver.execute('mobile: activateApp', ios ? { bundleId: app } : { appId: app });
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
  if (!['true', '1'].includes(await newsletter.getAttribute(ios ? 'value' : 'checked') ?? '')) await newsletter.click();
  await tap(id('delete-account'));
  await shown(text('Delete your account?'));
  await tap(text('Cancel'));
  await tap(id('sign-out'));
  await shown(id('guest'));
  console.log(Math.round(performance.now() - started));
} finally {
  await driver.deleteSession();
}
