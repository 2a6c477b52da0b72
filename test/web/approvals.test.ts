import { describe, expect, it } from 'vitest';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  expectTouchable,
  FAR_ZONE,
  formHasFocus,
  MARKUP,
  noBrowser,
  PHONE,
  press,
  useBrowser,
  visit,
} from './browser.js';
import { useOAuth, useProxy } from './deployments.js';

describe.skipIf(noBrowser)(`approvals in ${CHROMIUM}`, () => {
  useBrowser();
  const oauth = useOAuth();
  oauth.env.MCP_UNIFI_APPROVAL_REQUIRED = 'network';
  const server = useServer({
    tokens: {
      bot: 'network',
      ana: 'network|approve',
      cam: 'protect|approve',
      kim: 'network|approve|admin|!network/list_clients',
    },
    env: oauth.env,
  });
  const proxy = useProxy(server);

  const ask = (tool: string, args: object, as = 'bot') => server.run(tool, args, { as });
  const askToForward = (name: string, port: string, as?: string) =>
    ask('create_port_forward', { name, fwd: '192.168.1.50', fwd_port: port, dst_port: port }, as);
  const open = ({ change_id }, as = 'admin', look = {}) =>
    visit(server.url, server.tokens[as], `/approvals/${change_id}`, look);
  const forwards = async () => (await server.run('list_port_forwards')).map(({ name }) => name);
  const changeOf = async ({ change_id }) => (await server.run('list_changes', { change_id }))[0];
  const firstCard = (page) => page.getByRole('article').first();
  const noticeOn = (page) => page.getByRole('main').getByRole('status').locator('[data-tone]');
  const approve = async (page) => {
    await press(firstCard(page), 'Approve');
    await press(page, 'Approve and apply');
  };

  it('shows a new request without a reload, as text, and repeats its warnings in the dialog', async () => {
    const page = await visit(server.url, server.tokens.admin, '/approvals');
    await expectText(page.getByRole('main'), 'Nothing is waiting');

    const held = await askToForward(MARKUP, '7001');
    const card = page.getByRole('article');
    const opens = /Opens\s+The internet can reach .* 7001, through outside port 7001/;
    await expectText(card, 'bot asked for this on default');
    await expectText(card, opens);
    await expectText(
      card,
      `Create the port forward “${MARKUP}” from outside port 7001 to 192.168.1.50`,
    );
    expect(await card.locator('img').count()).toBe(0);
    expect(await card.locator('ol bdi').allInnerTexts()).toEqual([MARKUP]);
    await expectText(card, /reserve it\.\s+Ends\s+No undo is scheduled\.\s+Reversible\s+Yes/);
    await card.getByRole('img', { name: 'Opens TCP 7001, stays Partly open' }).waitFor();
    await expectAccessible(page);

    await press(card, 'Approve');
    await expectText(page.getByRole('dialog'), opens);
    expect(await page.getByRole('dialog').innerText()).not.toContain('Anyone on the internet');
    await page.getByLabel('Reason').fill('For the weekend');
    expect(await forwards()).not.toContain(MARKUP);
    await press(page, 'Approve and apply');

    await expectText(
      page.getByRole('main'),
      /Applied .*: Create port forward[^]*Nothing is waiting/,
    );
    expect(await forwards()).toContain(MARKUP);
    expect(await changeOf(held)).toMatchObject({ decided_by: 'admin', reason: 'For the weekend' });
  });

  it('keeps the buttons of a long request in view on a phone, and rejects by keyboard', async () => {
    const passphrase = 'correct horse battery';
    const held = await ask('create_iot_network', { name: 'Sensors', vlan_id: 50, passphrase });
    const page = await open(held, 'admin', PHONE);
    const card = firstCard(page);
    await expectText(card, 'Create the Wi-Fi network “Sensors” on the network “Sensors”');
    expect(await card.innerText()).not.toMatch(/[\da-f]{24}|<dry-run|_id\b|\{/);
    const button = await card.getByRole('button', { name: 'Approve' }).boundingBox();
    expect(button.y + button.height).toBeLessThan(
      (await page.getByRole('navigation').boundingBox())!.y,
    );
    await expectTouchable(page);

    await press(card, 'Show the raw diff');
    await expectText(card, /x_passphrase\s+hidden/);
    expect(await page.content()).not.toContain(passphrase);

    await card.getByRole('button', { name: 'Reject' }).press('Enter');
    await formHasFocus(page);
    await page.keyboard.type('Not today');
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await expectText(
      page.locator(':focus'),
      'admin rejected it: “Not today”. Nothing was changed.',
    );
    expect(await noticeOn(page).getAttribute('data-tone')).toBe('neutral');
  });

  it('shows an approval that half failed as such', async () => {
    const updates = ['NAS', 'Printer'].map((mac) => ({ mac, note: 'Checked' }));
    const page = await open(await ask('update_clients', { updates }));
    server.simulator.faults.add({ write: true, status: 400, times: 1 });
    await approve(page);
    await expectText(noticeOn(page), /Partly applied[^]*Look at which steps landed/);
    expect(await noticeOn(page).getAttribute('data-tone')).toBe('bad');
    expect(await noticeOn(page).innerText()).not.toContain('/api/');
  });

  it('says beforehand that the reader may not approve, and who can', async () => {
    const card = firstCard(await open(await askToForward('My own', '7002', 'admin')));
    await expectText(card, 'You cannot approve this. You asked for it yourself. Ask ana or kim.');
    expect(await card.getByRole('button', { name: 'Approve' }).count()).toBe(0);
    await expectText(card, 'mcp-unifi approvals approve');
  });

  it('withholds what may name a denied record, and offers no approval of it', async () => {
    const toHost = { name: 'Shell', fwd: '192.168.1.21', fwd_port: '22', dst_port: '7022' };
    const card = firstCard(await open(await ask('create_port_forward', toHost), 'kim'));
    await expectText(card, /You cannot approve this\..*\(list_clients\)\. Ask admin or ana\./);
    await expectText(card, 'What it opens and closes is withheld from you.');
    expect(await card.getByRole('button', { name: 'Approve' }).count()).toBe(0);
  });

  it('says so when a link is to a request that the reader may not open', async () => {
    const page = await open(await askToForward('Hidden', '7003'), 'cam');
    await expectText(noticeOn(page), 'This request cannot be opened');
    expect(await page.getByRole('main').innerText()).not.toContain('Hidden');
  });

  it("gives a request's end in local time and its outcome after a lost reply, by OAuth behind a prefix", async () => {
    const undo_at = new Date(Date.now() + 3_600_000).toISOString();
    const local = new Date(undo_at).toLocaleTimeString('en-GB', { timeZone: FAR_ZONE });
    const held = await ask('update_wlan', {
      wlan_id: 'Harbour',
      updates: { hide_ssid: true },
      undo_at,
    });
    const at = `/approvals/${held.change_id}`;
    const page = await visit(proxy.url, await oauth.tokenFor('alice'), at, { timeZone: FAR_ZONE });
    await expectText(firstCard(page), new RegExp(`Ends\\s+By itself, on .*, ${local}`));
    await page.route('**/approve', async (route) => {
      await route.fetch();
      await route.abort();
    });
    await approve(page);
    await expectText(noticeOn(page), /Applied .*: Hide the Wi-Fi network “Harbour”/);
    expect(await changeOf(held)).toMatchObject({ decided_by: 'alice (oauth:portal)' });
  });

  it('lets a requester without the role withdraw', async () => {
    const held = await askToForward('Regretted', '7004');
    const page = await visit(server.url, server.tokens.bot, `/changes/${held.change_id}`);
    await press(page, 'Withdraw');
    await expectText(page.getByRole('dialog'), 'Withdraw this request?');
    await press(page, 'Withdraw');
    await expectText(page.getByRole('dialog'), 'Withdrawn');
    expect(await changeOf(held)).toMatchObject({ status: 'rejected', decided_by: 'bot' });
  });
});
