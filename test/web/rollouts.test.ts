import { describe, expect, it, onTestFinished } from 'vitest';
import { Store } from '../../src/store/store.js';
import { recordsOf, STANDARD } from '../changes/rollout-helpers.js';
import { calls } from '../changes/set-calls.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import { CHROMIUM, expectText, noBrowser, press, useBrowser, visit } from './browser.js';

describe.skipIf(noBrowser)(`rollouts in ${CHROMIUM}`, () => {
  useBrowser();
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
    server.simulator.faults.add({ write: true, path: '/s/default/', until, times: 1 });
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
