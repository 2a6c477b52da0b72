import { describe, expect, it, onTestFinished } from 'vitest';
import { Store } from '../../src/store/store.js';
import { forwardsNamed, newForward } from '../changes/forwards.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  FAR_ZONE,
  MARKUP,
  noBrowser,
  openPage,
  PHONE,
  press,
  signIn,
  useBrowser,
  visit,
} from './browser.js';
import { useOAuth, useProxy } from './deployments.js';

describe.skipIf(noBrowser)(`changes in ${CHROMIUM}`, () => {
  useBrowser();
  const oauth = useOAuth();
  const server = useServer({ tokens: { bot: 'network' }, env: oauth.env });
  const proxy = useProxy(server);

  const rename = (forward_id: string, name: string) =>
    server.run('update_port_forward', { forward_id, updates: { name } });
  const forwards = async () => (await server.run('list_port_forwards')).map(({ name }) => name);

  async function openChange({ change_id }) {
    const page = await visit(server.url, server.tokens.admin, `/changes/${change_id}`);
    return { page, dialog: page.getByRole('dialog') };
  }

  it('shows a diff and its verification, and undoes behind a preview', async () => {
    await rename('NAS HTTPS', MARKUP);
    const page = await visit(server.url, server.tokens.admin, '/changes', PHONE);
    await expectText(page.getByRole('table'), 'Applied');

    const dialog = page.getByRole('dialog');
    await page.getByRole('table').getByRole('button').click();
    await expectText(dialog, /“NAS HTTPS” to “<img src=x[^]*Verified/);
    await expectAccessible(page);

    await press(dialog, 'Preview undo');
    await expectText(dialog, /these steps:\s+Rename .* to “NAS HTTPS”/);
    expect(await forwards()).toContain(MARKUP);

    await press(dialog, 'Undo');
    await expectText(dialog, 'Undoes');
    expect(await forwards()).toContain('NAS HTTPS');
    await eventually(async () => expect(await dialog.locator(':focus').count()).toBe(1));
    await dialog.getByRole('link').click();
    await expectText(dialog, 'Undone by');
    expect(await dialog.getByRole('button', { name: 'Preview undo' }).count()).toBe(0);
  });

  it('offers no undo of a field that has changed since, and says so', async () => {
    const first = await rename('Build SSH', 'First');
    await rename('First', 'Second');
    const { page, dialog } = await openChange(first);
    await press(page, 'Preview undo');
    await expectText(dialog.getByRole('alert'), /changed/);
    expect(await dialog.getByRole('button', { name: 'Undo' }).isDisabled()).toBe(true);
  });

  it('refuses an undo whose record has changed behind its preview', async () => {
    const forward = { name: 'Moved', fwd: '192.168.1.9', fwd_port: '82', dst_port: '82' };
    const update = (updates) => server.run('update_port_forward', { forward_id: 'Moved', updates });
    await server.run('create_port_forward', forward);
    const { page, dialog } = await openChange(await update({ enabled: false }));
    await press(page, 'Preview undo');
    await expectText(dialog, 'can reach 192.168.1.9 on TCP 82');
    await update({ fwd_port: '445' });
    await press(dialog, 'Undo');
    await expectText(dialog, 'fwd port is now "445"');
    expect(await server.run('list_port_forwards', { search: 'Moved' })).toMatchObject([
      { enabled: false },
    ]);
  });

  it('asks again for an undo that needs a confirm token', async () => {
    await server.run('create_port_forward', {
      name: 'Brief',
      fwd: '192.168.1.9',
      fwd_port: '81',
      dst_port: '81',
    });
    const { change_id } = await server.run('delete_port_forward', { forward_id: 'Brief' });
    const { page, dialog } = await openChange(await server.run('undo_change', { change_id }));
    await press(page, 'Preview undo');
    await press(dialog, 'Undo');
    await expectText(dialog, 'needs a second confirmation');
    expect(await forwards()).toContain('Brief');
    await press(dialog, 'Confirm undo');
    await expectText(dialog, 'Applied');
    expect(await forwards()).not.toContain('Brief');
  });

  it('names a value that the console altered', async () => {
    onTestFinished(server.simulator.faults.add({ write: true, alterFields: { name: 'Cut' } }));
    await server.call('update_wlan', { wlan_id: 'Harbour IoT', updates: { name: 'Cut short' } });
    const [change] = await server.run('list_changes', { status: 'unverified' });
    const { dialog } = await openChange(change);
    await expectText(dialog, /Not verified[^]*The console stored name as Cut\./);
  });

  it('shows a change made elsewhere, and takes it back', async () => {
    await server.run('create_port_forward', newForward('Till'));
    await server.run('list_config_history');
    forwardsNamed(server, 'Till')[0].fwd_port = '4443';
    const page = await visit(server.url, server.tokens.admin, '/changes');
    await page.getByText('Made elsewhere').click();
    await press(page, 'Change the inside port of the port forward “Till” from 2222 to 4443');
    await page.reload();
    const dialog = page.getByRole('dialog');
    await press(dialog, 'Show the raw diff');
    await expectText(dialog, /2222\s+4443/);
    await press(dialog, 'Preview undo');
    await press(dialog, 'Undo');
    await expectText(dialog, 'Undoes');
    await dialog.getByRole('link').click();
    await expectText(dialog, /Undone by[^]*4443/);
  });

  it('keeps search, filters and page in the address, by OAuth behind a prefix', async () => {
    const { change_id } = await server.run(
      'update_wlan',
      { wlan_id: 'Harbour', updates: { hide_ssid: true } },
      { as: 'bot' },
    );
    const { db } = server.app.get(Store);
    const row = await db
      .selectFrom('changes')
      .selectAll()
      .where('id', '=', change_id)
      .executeTakeFirstOrThrow();
    const later = Array.from({ length: 50 }, (_, n) => ({
      ...row,
      id: `chg_${n}`,
      client_id: 'admin',
      created_at: new Date(Date.parse(row.created_at) + 1 + n).toISOString(),
    }));
    await db.insertInto('changes').values(later).execute();
    const page = await visit(proxy.url, await oauth.tokenFor('alice'), '/changes', {
      timeZone: FAR_ZONE,
    });
    const expectRows = (count: number) =>
      eventually(async () => expect(await page.locator('tbody tr').count()).toBe(count));
    await page.getByLabel('Tool').selectOption('update_wlan');
    await page.getByLabel('Search changes').fill('harbour');
    await page.waitForURL(/q=harbour/);
    await page.locator('[aria-busy=true]').waitFor({ state: 'detached' });
    await press(page, 'Older');
    await expectRows(2);
    expect(await page.locator(':focus').innerText()).toBe('Older');
    await page.reload();
    await expectRows(2);
    await page.getByLabel('Client').selectOption('bot');
    await expectRows(1);
    await page.locator('tbody button').click();
    await expectText(page.getByRole('dialog'), change_id);
    await page.goBack();
    await page.goBack();
    await expectText(page.getByRole('main'), 'Page 2');
    await page.getByLabel('Status').selectOption('Expired');
    await expectText(page.getByRole('main'), 'No changes match');
  });

  it('refreshes the list and an open drawer', async () => {
    await server.run('create_port_forward', newForward('Early'));
    const { change_id } = await rename('Early', 'Late');
    const page = await openPage(server.url);
    await page.clock.install();
    await signIn(page, server.tokens.admin);
    await page.goto(`${server.url}/ui/#/changes/${change_id}`);
    await expectText(page.getByRole('dialog'), 'Applied');
    await server.run('undo_change', { change_id });
    await page.clock.fastForward(5_000);
    await expectText(page.getByRole('dialog'), 'Undone by');
    await expectText(page.locator('main tbody tr').first(), /Undo: .*(Early|Late)/);
  });
});
