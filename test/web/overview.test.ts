import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startSimulator } from '../../src/simulator/index.js';
import { startTestServer } from '../../src/testing/index.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import { tempFolder } from '../unifi/harness.js';
import {
  CHROMIUM,
  expectAccessible,
  expectFocus,
  expectText,
  expectTouchable,
  FAR_ZONE,
  noBrowser,
  openPage,
  PHONE,
  press,
  signIn,
  useBrowser,
  visit,
} from './browser.js';
import { useProxy } from './deployments.js';

const CONTROLLERS = Number(process.env.TEST_CONTROLLERS ?? 30);

describe.skipIf(noBrowser)(`the overview in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer();
  const proxy = useProxy(server);

  it('shows each controller and module on a phone', async () => {
    const page = await visit(server.url, server.tokens.admin, '/', PHONE);
    const [{ version, certificate }] = (await server.request('/status/controllers')).body;
    await page.locator('summary:visible').click();
    for (const text of [/Reachable\s+Checked/, version, certificate.fingerprint]) {
      await expectText(page.getByRole('table', { name: 'Controllers' }), text);
    }
    await expectText(
      page.getByRole('table', { name: 'Modules and plugins' }),
      /protect\s+Built in/,
    );
    expect(await page.getByText('Simulated data').count()).toBe(0);
    await expectTouchable(page);
    await expectAccessible(page);
  });

  it('leads from a count to the calls that it counts', async () => {
    await server.call('no_such_tool');
    await server.call('list_wlans');
    const page = await visit(server.url, server.tokens.admin, '/');
    await page.getByRole('link', { name: /^Refusals/ }).click();
    const entries = page.locator('tbody tr');
    await expectText(entries.first(), 'no_such_tool');
    expect(await entries.count()).toBe(1);
  });

  it('is not green while the server hangs or is down, and recovers by itself', async () => {
    const page = await openPage(proxy.url, { timeZone: FAR_ZONE });
    await page.clock.install();
    await signIn(page, server.tokens.admin);
    const verdict = page.getByText('Reachable', { exact: true });
    const expectSoon = (tone: string, alerts: string[], nudge: () => Promise<unknown>) =>
      eventually(async () => {
        await nudge();
        const shown = await page.getByRole('alert').allInnerTexts();
        expect([
          await verdict.getAttribute('data-tone'),
          shown.map((text) => text.split('\n')[0]),
        ]).toEqual([tone, alerts]);
      });
    const passTimeLimits = () => page.clock.fastForward(46_000);
    // The clock does not jump here, or a reply that is merely slow would never be in time.
    const expectGood = () => expectSoon('good', [], async () => {});
    await expectGood();

    for (const state of ['hung', 'down'] as const) {
      proxy.state = state;
      await expectSoon('neutral', ['The server did not answer.'], passTimeLimits);
      await expectText(page.getByRole('main'), /server is not answering[^]*Unknown[^]*Out of date/);
      proxy.state = 'up';
      await passTimeLimits();
      await expectGood();
    }
  });

  it('puts a wrong API key first among many, and keeps search and page in the address', async () => {
    const simulator = await startSimulator();
    onTestFinished(() => simulator.close());
    const { host, port, apiKey } = simulator;
    const file = join(tempFolder(), 'controllers.yaml');
    const names = Array.from({ length: CONTROLLERS - 1 }, (_, index) => `shop-${index}`);
    const entries = names.map((name) => ({ name, host, port, api_key: apiKey }));
    writeFileSync(
      file,
      JSON.stringify([...entries, { name: 'zoo', host, port, api_key: 'wrong' }]),
    );
    const many = await startTestServer({ env: { MCP_UNIFI_CONTROLLERS_FILE: file } });
    onTestFinished(() => many.close());

    const page = await visit(many.url, many.tokens.admin, '/');
    const rows = page.getByRole('table', { name: 'Controllers' }).locator('tbody tr');
    await expectText(rows.first(), /^zoo[^/]*Wrong API key/);
    await expectText(page.getByRole('main'), `${CONTROLLERS} controllers, 1 with a problem\n`);
    expect(await rows.count()).toBe(25);

    await press(page, 'Next');
    await expectText(rows.first(), 'shop-24');
    await expectFocus(page.getByRole('button', { name: 'Next' }));
    await page.getByRole('searchbox').fill('WRONG key');
    await eventually(async () => expect(await rows.count()).toBe(1));
    await page.reload();
    await expectText(rows.last(), 'zoo');
    expect(await page.getByRole('searchbox').inputValue()).toBe('WRONG key');
    await page.goBack();
    await expectText(rows.first(), 'shop-24');
    expect(await page.getByRole('searchbox').inputValue()).toBe('');
  });
});
