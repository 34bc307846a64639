// The ten tests of ../speed/testdata/todomvc.yaml, as a Playwright user would write them.
// Usage: node todomvc.mjs BROWSER_PATH URL
import { chromium } from 'playwright-core';

const [executablePath, url] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });

for (let n = 1; n <= 10; n++) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(url);
  for (const item of ['milk', 'bread', `item ${n}`]) {
    await page.getByPlaceholder('What needs to be done?').fill(item);
    await page.keyboard.press('Enter');
  }
  await page.getByText('3 items left').waitFor();
  await page.getByRole('listitem').filter({ hasText: 'milk' }).getByRole('checkbox').check();
  await page.getByText('2 items left').waitFor();
  await page.getByRole('link', { name: 'Active' }).click();
  await page.getByText('milk').waitFor({ state: 'hidden' });
  await page.getByRole('link', { name: 'Completed' }).click();
  await page.getByText('milk').waitFor();
  await page.getByRole('link', { name: 'All' }).click();
  await page.getByText(`item ${n}`).waitFor();
  await page.getByRole('button', { name: 'Clear completed' }).click();
  await page.getByText('milk').waitFor({ state: 'hidden' });
  await context.close();
}
await browser.close();
