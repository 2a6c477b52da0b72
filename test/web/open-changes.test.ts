import { readFile } from 'node:fs/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ChangeRunner } from '../../src/changes/apply/change-runner.js';
import { Store } from '../../src/store/store.js';
import { forwardsNamed, newForward } from '../changes/forwards.js';
import { recordsOf, STANDARD } from '../changes/rollout-helpers.js';
import { calls } from '../changes/set-calls.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  expectTouchable,
  FAR_ZONE,
  noBrowser,
  openForm,
  openPage,
  PHONE,
  press,
  signIn,
  useBrowser,
  visit,
} from './browser.js';

const CODE = /\b\d{5}-?\d{5}\b/;

describe.skipIf(noBrowser)(`changes that run, end or have a secret, in ${CHROMIUM}`, () => {
  useBrowser();

  describe('on one site', () => {
    const server = useServer({
      tokens: { bot: 'network', desk: 'network/rotate_wifi_password|network/create_vpn_user' },
      env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_firewall_group' },
    });
    const forward = (name: string, undo_at: string) =>
      server.run('create_port_forward', newForward(name, { undo_at }));

    it("counts down by the server's clock, moves the end, keeps and ends a change", async () => {
      await forward('Vendor', '30m');
      const { change_id } = await forward('Party', '3h');
      const page = await openPage(server.url, { timeZone: FAR_ZONE });
      await page.clock.setSystemTime(Date.now() + 5 * 3_600_000);
      await signIn(page, server.tokens.admin, 'Changes');
      const row = (name: string) => page.getByRole('listitem').filter({ hasText: name });
      const dialog = page.getByRole('dialog');
      await expectText(row('Vendor').getByRole('timer'), /^Ends in 2\d min \d+ s$/);

      await openForm(row('Party'), 'Keep');
      await dialog.getByLabel('New end').fill('2d');
      await press(dialog, 'Move the end');
      await expectText(dialog, /Ends in 1 d 23 h[^]*ends by itself on/);
      await press(dialog, 'Close');
      await expectText(row('Party'), 'Ends in 1 d 23 h');
      await openForm(row('Party'), 'Keep');
      await dialog.getByLabel('For good').check();
      await press(dialog, 'Keep for good');
      await expectText(dialog, 'Preview undo');
      await press(dialog, 'Close');
      expect(await server.run('list_changes', { change_id })).toMatchObject([{ ending: 'kept' }]);

      await press(row('Vendor'), 'End now');
      await press(dialog, 'End now');
      await expectText(dialog, 'Undoes');
      expect(forwardsNamed(server, 'Vendor')).toEqual([]);
      await page.getByText('Running, timed or to collect').waitFor({ state: 'detached' });
    });

    it('shows an approver the end, and puts first a change that could not end', async () => {
      const group = { name: 'Asked', group_type: 'port-group', members: ['22'], undo_at: '90m' };
      await server.run('create_firewall_group', group, { as: 'bot' });
      const { change_id } = await forward('Edited', '1h');
      await forward('Later', '3h');
      forwardsNamed(server, 'Edited')[0].fwd_port = '2223';
      await server.run('keep_change', { change_id, undo_at: '1ms' });
      await eventually(async () => expect(await server.run('list_changes')).toHaveProperty('note'));

      const page = await visit(server.url, server.tokens.admin, '/changes', PHONE);
      await expectText(page.getByRole('main').getByRole('list'), /Overdue[^]*Ends in 2 h 5\d min/);
      await expectTouchable(page);
      await page.goto(`${server.url}/ui/#/changes/${change_id}`);
      await expectText(page.getByRole('dialog'), /is still in force[^]*fwd.port/);
      await page.goto(`${server.url}/ui/#/approvals`);
      await expectText(page.getByRole('article'), '1 hour 30 minutes after it is approved');
    });

    it("shows a change's secrets on a click, with QR codes and a download", async () => {
      const set = calls(['rotate_wifi_password', {}], ['create_vpn_user', { name: 'Ana' }]);
      await server.run('apply_changes', set);
      const wlan: any = server.simulator.state.network.site.find(
        'wlanconf',
        'Harbour Guest',
        'name',
      );
      const page = await visit(server.url, server.tokens.desk, '/changes');
      await page.getByRole('link', { name: 'Collect' }).click();
      const dialog = page.getByRole('dialog');
      await expectText(dialog, 'can be collected until');
      expect(await dialog.textContent()).not.toContain(wlan.x_passphrase);

      await dialog.getByRole('button', { name: 'Show', exact: true }).press('Enter');
      await page.keyboard.press('Enter');
      await expectText(dialog, wlan.x_passphrase);
      const collected = (await server.auditEntries()).filter(({ tool }) => /collect/.test(tool));
      expect(collected).toHaveLength(1);
      expect(await dialog.getByRole('img', { name: /^QR code/ }).count()).toBe(2);
      await expectAccessible(page);
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        press(dialog, 'Download Ana.conf'),
      ]);
      expect(await readFile(await file.path(), 'utf8')).toMatch(/^\[Interface\]\nPrivateKey = /);
    });

    it('keeps voucher codes on show through a stray click, Enter, Escape and Back', async () => {
      await server.run('create_vouchers', { name: 'Lobby', count: 2 });
      const page = await visit(server.url, server.tokens.admin, '/changes');
      const row = page.getByRole('listitem').filter({ hasText: 'Lobby' });
      await row.getByRole('link', { name: 'Collect' }).click();
      const dialog = page.getByRole('dialog');
      await dialog.getByRole('button', { name: 'Show', exact: true }).dblclick();
      await expectText(dialog, CODE);
      const address = page.url();
      for (const key of ['Enter', 'Escape']) await page.keyboard.press(key);
      await page.mouse.click(300, 300);
      await page.goBack();
      await page.waitForURL(address);
      expect(await dialog.innerText()).toMatch(CODE);
      await press(dialog, 'Hide');
      await expectText(dialog, 'can be collected until');
      expect(await dialog.innerText()).not.toMatch(CODE);
    });
  });

  describe('in a rollout', () => {
    const server = useServer({
      simulator: { sites: ['north', 'south'] },
      tokens: { bot: 'network' },
      env: { UNIFI_SITE: '*', MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_port_forward' },
    });

    it("shows each site's steps to the approver, and previews the undo", async () => {
      const rollout = { ...STANDARD, controllers: ['default/default', 'default/north'] };
      const { change_id } = await server.run('apply_changes', rollout, { as: 'bot' });
      const page = await visit(server.url, server.tokens.admin, '/approvals');
      await expectText(page.getByRole('article'), /default\/north[^]*outside port 7001/);
      await page.getByRole('button', { name: 'Approve', exact: true }).click();
      await page.getByRole('button', { name: 'Approve and apply' }).click();
      await expectText(page.getByRole('main').getByRole('status').first(), /applied/i);
      expect(recordsOf(server.simulator)).toEqual([2, 2, 0]);

      await page.goto(`${server.url}/ui/#/changes/${change_id}`);
      await page.getByRole('button', { name: 'Preview undo' }).click();
      await expectText(
        page.getByRole('dialog', { name: 'Undo this change?' }),
        /default\/north[^]*Delete/,
      );
    });

    it('follows a rollout site by site, and stops it', async () => {
      let release = () => {};
      const until = new Promise<void>((resolve) => (release = resolve));
      onTestFinished(() => release());
      // The first site waits once it is in the journal. A held request would meet its time limit.
      const runner = server.app.get(ChangeRunner);
      const apply = runner.apply.bind(runner);
      vi.spyOn(runner, 'apply').mockImplementationOnce((plan, presentation, context, enter) =>
        apply(plan, presentation, context, () => enter().finally(() => until)),
      );
      const group = { name: 'Web', group_type: 'port-group', members: ['80'] };
      const rollout = { ...calls(['create_firewall_group', group]), controllers: ['*'] };
      const running = server.call('apply_changes', rollout);
      const page = await visit(server.url, server.tokens.admin, '/changes');
      await page.getByRole('link', { name: /On 3 sites/ }).click();
      const dialog = page.getByRole('dialog');
      const sites = dialog.getByRole('list', { name: 'Sites' });
      await expectText(sites, /default\s+Applying[^]*south\s+Waits its turn/);
      await sites.getByText('default/south').click();
      await expectText(sites, 'Web');

      await press(dialog, 'Stop');
      await press(dialog, 'Stop the rollout');
      const { db } = server.app.get(Store);
      const halted = db.selectFrom('changes').select('id').where('error', 'like', '%stopped by%');
      await eventually(() => halted.executeTakeFirstOrThrow());
      release();
      await running;
      await expectText(sites, /default\s+Applied[^]*north\s+Not started/);
      await expectText(dialog, /Partly applied[^]*stopped by admin/);
    });
  });
});
