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
  expectTouchable,
  MARKUP,
  noBrowser,
  PHONE,
  press,
  refresh,
  useBrowser,
  visit,
} from './browser.js';
import { useOAuth, useProxy } from './deployments.js';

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
  const oauth = useOAuth();
  oauth.env.MCP_UNIFI_APPROVAL_REQUIRED = 'network/create_firewall_group';
  const server = useServer({ tokens: { bot: 'network', reader: 'network.read' }, env: oauth.env });
  const proxy = useProxy(server);
  beforeAll(async () => {
    const log = server.app.get(AuditLog);
    await Promise.all(Array.from({ length: READS }, (_, n) => log.record(event({ args: { n } }))));
    await server.call('delete_wlan', { wlan_id: 'Café' }, { as: 'bot' });
    for (const name of [...Object.keys(FORMULAS), MARKUP])
      await server.call(name, {}, { as: 'bot' });
  });

  /** Signed in by OAuth, behind a path prefix and 5:45 hours from UTC. */
  const openActivity = async (query = '', size = {}) =>
    visit(proxy.url, await oauth.tokenFor('alice'), `/activity${query}`, {
      ...size,
      timeZone: 'Asia/Kathmandu',
    });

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

  it('charts and lists the calls on a phone', async () => {
    const page = await openActivity('', PHONE);
    await expectText(page.getByRole('main'), /Answered 1,100\s+Error 1\s+Refused 9/);
    await expectText(page.getByRole('main'), 'The chain verifies over 1,110 entries.');
    await expectText(page.getByRole('main'), /Checked /);
    await eventually(async () =>
      expect(await page.locator('.recharts-rectangle').count()).toBeGreaterThanOrEqual(3),
    );
    await expectTouchable(page);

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
    await page.reload();
    await expectText(page.getByRole('main'), 'Page 2');
    await page.getByLabel('Client').selectOption('bot');
    await page.getByLabel('Outcome').selectOption('Error');
    await expectText(page.getByRole('main'), /Answered 0\s+Error 1\s+Refused 0/);
    await press(page, 'delete_wlan');
    await expectText(page.getByRole('region', { name: 'Arguments' }), '"wlan_id": "Café"');
    await page.reload();
    await expectText(page.getByRole('region', { name: 'Arguments' }), '"wlan_id": "Café"');
    await page.goBack();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await page.getByLabel('Client').inputValue()).toBe('bot');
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

    await page.getByLabel('Outcome').selectOption('No such tool');
    expect((await exported(page)).map(({ tool }) => tool).reverse()).toEqual([
      ...Object.values(FORMULAS),
      MARKUP,
    ]);
  });

  it('saves one file for a double click, and cancels only when asked', async () => {
    const page = await openActivity('?client=bot');
    const saved: unknown[] = [];
    const onDownload = (download) => saved.push(download);
    page.on('download', onDownload);
    const button = page.getByRole('button', { name: 'Export CSV' });
    await button.dblclick({ delay: 60 });
    await eventually(() => expect(saved).toHaveLength(1));

    proxy.state = 'hung';
    await button.press('Enter');
    await button.press('Enter');
    await press(page, 'Cancel export');
    await page.getByText('Cancel export').waitFor({ state: 'detached' });
    page.off('download', onDownload);
    expect(saved).toHaveLength(1);
  });

  it('finds a record by name, and shows what became of each call', async () => {
    const group = { name: 'Büro ports', group_type: 'port-group', members: ['80'] };
    const ask = (args, as = 'bot') => server.call('create_firewall_group', args, { as });
    await ask({ ...group, dry_run: true });
    const { change_id } = (await ask(group)).body;
    const page = await openActivity();
    await page.getByLabel('Search activity').fill('buro');
    const rows = page.locator('tbody');
    await expectText(
      rows,
      /Awaits approval\s+Create firewall group “Büro ports”[^]*Dry run[^]*:\d\d\s*$/,
    );
    await eventually(async () => expect(await rows.locator('tr').count()).toBe(2));
    await rows.getByRole('button').first().click();

    await server.request(`/approvals/${change_id}/reject`, {
      method: 'POST',
      body: { reason: 'no' },
    });
    await ask(group, 'reader');
    await refresh(page);
    await expectText(page.getByRole('dialog'), /Outcome\s+Rejected/);
    await press(page, 'Close');
    await expectText(rows, 'lacks a grant such as network/create_firewall_group@default');
    await expectText(page.getByLabel('Client'), 'reader');
    await expectAccessible(page);
    const summary = "Create firewall group 'Büro ports'";
    expect(await exported(page)).toMatchObject([
      { outcome: 'refused', refusal: expect.stringContaining('lacks a grant') },
      { outcome: 'rejected', tool: 'reject_change', change_id },
      { outcome: 'rejected', client_id: 'bot', change_id, summary },
      { outcome: 'dry_run', summary },
    ]);
    await rows.getByRole('link').first().click();
    expect(page.url()).toContain(`#/changes/${change_id}`);
  });

  it("counts the reader's own days", async () => {
    const page = await openActivity();
    const [reply] = await Promise.all([
      page.waitForResponse(/audit\/stats.*bucket=day/),
      page.getByText('30d').click(),
    ]);
    const { buckets, since } = await reply.json();
    expect(new Set(buckets.map(({ start }) => start.slice(11, 16)))).toEqual(new Set(['18:15']));
    expect(new URL(reply.url()).searchParams.get('since')).toBe(since);
  });

  it('names the token that was issued, also when the chart cannot be loaded', async () => {
    await server.request('/tokens', { body: { name: 'doorbell', scope: 'protect.read' } });
    const page = await openActivity('?tool=token.create');
    await page.route('**/calls-chart-*', (route) => route.abort());
    await page.reload();
    await expectText(
      page.getByRole('main'),
      /chart could not be loaded[^]*Issue the token “doorbell” with the scope protect.read/,
    );
    await page.unrouteAll();
    await page.reload();
    await page.locator('.recharts-rectangle').first().waitFor();
  });

  it('stops saying that the chain verifies once the log is edited', async () => {
    const page = await openActivity();
    await expectText(page.getByRole('main'), 'The chain verifies');
    const path = join(server.dataDir, 'audit.jsonl');
    writeFileSync(path, readFileSync(path, 'utf8').replace('"admin"', '"other"'));
    await refresh(page);
    await expectText(page.getByRole('alert'), 'The chain is broken at audit.jsonl:1');

    await page.route('**/audit/verify', (route) => route.abort());
    await press(page, 'Check now');
    await expectText(page.getByRole('alert'), 'The last check failed');
  });
});
