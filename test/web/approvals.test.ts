import { describe, expect, it } from 'vitest';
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

describe.skipIf(noBrowser)(`approvals in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({
    tokens: { bot: 'network' },
    env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_port_forward|network/update_wlan' },
  });

  const askToForward = (name: string, port: string, as = 'bot') =>
    server.run(
      'create_port_forward',
      { name, fwd: '192.168.1.50', fwd_port: port, dst_port: port },
      { as },
    );
  const forwards = async () => (await server.run('list_port_forwards')).map(({ name }) => name);
  const changeOf = async ({ change_id }) => (await server.run('list_changes', { change_id }))[0];

  it('shows a new request without a reload, as text, and applies it on approval', async () => {
    const page = await openPage(server.url);
    await signIn(page, server.tokens.admin, 'Approvals');
    await expectText(page.getByRole('main'), 'Nothing is waiting');
    await expectAccessible(page);

    const held = await askToForward(MARKUP, '7001');
    const card = page.getByRole('article');
    await expectText(card, 'bot asks to run create_port_forward on default');
    await expectText(card, MARKUP);
    await expectText(card, 'Anyone on the internet can reach 192.168.1.50');
    await expectText(card, /Opens\s+The internet can reach .* 7001, through outside port 7001/);
    expect(await card.locator('img').count()).toBe(0);
    await expectAccessible(page);

    await press(card, 'Approve');
    await page.getByLabel('Reason').fill('For the weekend');
    await expectAccessible(page);
    expect(await forwards()).not.toContain(MARKUP);
    await press(page, 'Approve and apply');

    await expectText(page.getByRole('main'), /Approved: Create port forward[^]*Nothing is waiting/);
    expect(await forwards()).toContain(MARKUP);
    expect(await changeOf(held)).toMatchObject({ decided_by: 'admin', reason: 'For the weekend' });
  });

  it('shows before and after but no secret on a phone, and rejects by keyboard', async () => {
    const updates = { name: 'Lobby', x_passphrase: 'correct horse battery' };
    const held = await server.run(
      'update_wlan',
      { wlan_id: 'Harbour Guest', updates },
      { as: 'bot' },
    );
    const page = await openPage(server.url, PHONE);
    await signIn(page, server.tokens.admin, 'Approvals');
    await expectText(page.getByRole('article'), /name\s+Harbour Guest\s+Lobby/);
    await expectText(page.getByRole('article'), /x_passphrase\s+hidden/);
    expect(await page.content()).not.toContain(updates.x_passphrase);
    await expectAccessible(page);

    const openDialog = async (press: Promise<void>) => {
      await press;
      await page.locator('textarea:focus').waitFor();
    };
    await openDialog(page.getByRole('button', { name: 'Reject' }).press('Enter'));
    await page.keyboard.press('Escape');
    await openDialog(page.locator('article button:focus').press('Enter'));
    await page.keyboard.type('Not today');
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);

    await expectText(page.locator(':focus'), 'Rejected');
    expect(await changeOf(held)).toMatchObject({ status: 'rejected', reason: 'Not today' });
  });

  it("gives the server's reason when the decision is refused", async () => {
    await askToForward('My own', '7002', 'admin');
    const page = await openPage(server.url);
    await signIn(page, server.tokens.admin, 'Approvals');
    await press(page.getByRole('article', { name: /My own/ }), 'Approve');
    await press(page, 'Approve and apply');
    await expectText(
      page.getByRole('dialog').getByRole('alert'),
      'Someone other than the requester',
    );
    expect(await forwards()).not.toContain('My own');
  });

  it('lets a requester without the role withdraw', async () => {
    const held = await askToForward('Regretted', '7003');
    const page = await openPage(server.url);
    await signIn(page, server.tokens.bot);
    await page.goto(`${server.url}/ui/#/changes/${held.change_id}`);
    await press(page, 'Withdraw');
    await expectText(page.getByRole('dialog'), 'Withdraw this request?');
    await press(page, 'Withdraw');
    await expectText(page.getByRole('dialog'), 'Rejected');
    expect(await changeOf(held)).toMatchObject({ status: 'rejected', decided_by: 'bot' });
  });
});
