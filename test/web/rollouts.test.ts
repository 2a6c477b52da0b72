import { describe, expect, it } from 'vitest';
import { recordsOf, STANDARD } from '../changes/rollout-helpers.js';
import { useServer } from '../support/server.js';
import { CHROMIUM, expectText, noBrowser, openPage, signIn, useBrowser } from './browser.js';

describe.skipIf(noBrowser)(`rollouts in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({
    simulator: { sites: ['north'] },
    tokens: { bot: 'network' },
    env: { UNIFI_SITE: '*', MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_port_forward' },
  });

  it("shows each site's steps to the approver, and previews the undo", async () => {
    const rollout = { ...STANDARD, controllers: ['*'] };
    const { change_id } = await server.run('apply_changes', rollout, { as: 'bot' });
    const page = await openPage(server.url);
    await signIn(page, server.tokens.admin, 'Approvals');
    await expectText(page.getByRole('article'), /default\/north[^]*dst_port/);
    await page.getByRole('button', { name: 'Approve', exact: true }).click();
    await page.getByRole('button', { name: 'Approve and apply' }).click();
    await expectText(page.getByRole('status').filter({ hasText: 'Approved' }), 'On 2 sites');
    expect(recordsOf(server.simulator)).toEqual([2, 2]);

    await page.goto(`${server.url}/ui/#/changes/${change_id}`);
    await page.getByRole('button', { name: 'Preview undo' }).click();
    await expectText(
      page.getByRole('dialog', { name: 'Undo this change?' }),
      /default\/north[^]*Delete/,
    );
  });
});
