import { describe, expect, it } from 'vitest';
import { forwardsNamed, newForward } from '../changes/forwards.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  noBrowser,
  openPage,
  signIn,
  useBrowser,
} from './browser.js';

describe.skipIf(noBrowser)(`timed changes in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({
    tokens: { bot: 'network' },
    env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_firewall_group' },
  });

  it('shows an approver the end, and marks a change that could not end', async () => {
    const group = { name: 'Asked', group_type: 'port-group', members: ['22'], undo_at: '90m' };
    await server.run('create_firewall_group', group, { as: 'bot' });
    await server.run('create_port_forward', newForward('Later', { undo_at: '3h' }));
    const { change_id } = await server.run(
      'create_port_forward',
      newForward('Edited', { undo_at: '1h' }),
    );
    forwardsNamed(server, 'Edited')[0].fwd_port = '2223';
    await server.run('keep_change', { change_id, undo_at: '1ms' });
    await eventually(async () => expect(await server.run('list_changes')).toHaveProperty('note'));

    const page = await openPage(server.url);
    await signIn(page, server.tokens.admin, 'Changes');
    await expectText(page.getByRole('table'), /Overdue[^]*Ends in 3 hours/);
    await expectAccessible(page);
    await page.goto(`${server.url}/ui/#/changes/${change_id}`);
    await expectText(page.getByRole('dialog'), /is still in force[^]*fwd_port/);
    await page.goto(`${server.url}/ui/#/approvals`);
    await expectText(
      page.getByRole('article'),
      'ends by itself 1 hour 30 minutes after it is approved',
    );
  });
});
