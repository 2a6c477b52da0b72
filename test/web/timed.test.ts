import { describe, expect, it } from 'vitest';
import { forwardsNamed, newForward } from '../changes/forwards.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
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

describe.skipIf(noBrowser)(`timed changes in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({
    tokens: { bot: 'network' },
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
    await expectText(row('Vendor').getByRole('timer'), /^Ends in 29 min \d+ s$/);

    await press(row('Party'), 'Keep');
    await dialog.getByLabel('New end').fill('2d');
    await press(dialog, 'Move the end');
    await expectText(dialog, 'Keeps');
    await press(dialog, 'Close');
    await expectText(row('Party'), 'Ends in 1 d 23 h');
    await press(row('Party'), 'Keep');
    await dialog.getByLabel('For good').check();
    await press(dialog, 'Keep for good');
    await expectText(dialog, 'Keeps');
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
    await expectText(page.getByRole('main').getByRole('list'), /Overdue[^]*Ends in 2 h 59 min/);
    await expectTouchable(page);
    await page.goto(`${server.url}/ui/#/changes/${change_id}`);
    await expectText(page.getByRole('dialog'), /is still in force[^]*fwd.port/);
    await page.goto(`${server.url}/ui/#/approvals`);
    await expectText(page.getByRole('article'), '1 hour 30 minutes after it is approved');
  });
});
