import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { AuditLog } from '../../src/audit/audit-log.js';
import { event } from '../audit/fixtures.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  MARKUP,
  noBrowser,
  openPage,
  PHONE,
  press,
  signIn,
  useBrowser,
} from './browser.js';

/** Names of tools that a client may ask for, and how each must stand in a CSV cell. */
const FORMULAS = {
  '=1+1': "'=1+1",
  '+1+1': "'+1+1",
  '-1+1': "'-1+1",
  '@SUM(1)': "'@SUM(1)",
  ' =1+1': " '=1+1",
  '=1+\n1': "'=1+\n1",
  'a;=1+1': "a;'=1+1",
  'a",=1+1': 'a",=1+1',
};
/** More than one request of an export returns. */
const READS = 1_100;

describe.skipIf(noBrowser)(`activity in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({ tokens: { bot: 'network' } });
  beforeAll(async () => {
    const log = server.app.get(AuditLog);
    await Promise.all(Array.from({ length: READS }, (_, n) => log.record(event({ args: { n } }))));
    await server.call('delete_wlan', { wlan_id: 'Café' }, { as: 'bot' });
    for (const name of [...Object.keys(FORMULAS), MARKUP])
      await server.call(name, {}, { as: 'bot' });
  });

  async function openActivity(viewport?) {
    const page = await openPage(server.url, viewport);
    await signIn(page, server.tokens.admin, 'Activity');
    return page;
  }

  async function exported(page: Page) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      press(page, 'Export CSV'),
    ]);
    return parse<Record<string, string>>(readFileSync(await download.path()), {
      columns: true,
      bom: true,
    });
  }

  it.each([undefined, PHONE])('charts and lists the calls at size %j', async (viewport) => {
    const page = await openActivity(viewport);
    await expectText(page.getByRole('main'), /Success 1,100\s+Error 1\s+Refused 9/);
    await expectText(page.getByRole('main'), 'The chain verifies over 1,110 entries.');
    await eventually(async () =>
      expect(await page.locator('.recharts-rectangle').count()).toBeGreaterThanOrEqual(3),
    );
    await expectAccessible(page);

    await press(page, MARKUP);
    await expectText(page.getByRole('dialog'), `Tool '${MARKUP}' is not available`);
    expect(await page.locator('main img, [role=dialog] img').count()).toBe(0);
    await expectAccessible(page);
  });

  it('pages, and filters the list and the chart alike', async () => {
    const page = await openActivity();
    await press(page, 'Older');
    await eventually(async () =>
      expect(await page.locator('tbody button').allInnerTexts()).toEqual(
        Array(50).fill('list_clients'),
      ),
    );
    await page.getByLabel('Client').selectOption('bot');
    await page.getByLabel('Outcome').selectOption('Error');
    await expectText(page.getByRole('main'), /Success 0\s+Error 1\s+Refused 0/);
    await press(page, 'delete_wlan');
    await expectText(page.getByRole('region', { name: 'Arguments' }), '"wlan_id": "Café"');
    await press(page, 'Close');
    await page.getByLabel('Tool').selectOption('list_clients');
    await expectText(page.getByRole('main'), 'No calls match');
  });

  it('exports every entry, with no text that a spreadsheet would run', async () => {
    const page = await openActivity();
    const rows = await exported(page);
    const logged = await server.auditEntries();
    expect(rows.map(({ hash }) => hash)).toEqual(logged.map(({ hash }) => hash).reverse());
    expect(JSON.parse(rows.find(({ outcome }) => outcome === 'error')!.args!)).toMatchObject({
      wlan_id: 'Café',
    });

    await page.getByLabel('Outcome').selectOption('Refused');
    expect((await exported(page)).map(({ tool }) => tool).reverse()).toEqual([
      ...Object.values(FORMULAS),
      MARKUP,
    ]);
  });

  it('says where an edited log breaks', async () => {
    const path = join(server.dataDir, 'audit.jsonl');
    writeFileSync(path, readFileSync(path, 'utf8').replace('"admin"', '"other"'));
    const page = await openActivity();
    await expectText(page.getByRole('alert'), 'The chain is broken at audit.jsonl:1');
  });
});
