import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { statusWith } from '../auth/requests.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectFocus,
  expectText,
  expectTouchable,
  FAR_ZONE,
  formHasFocus,
  goTo,
  noBrowser,
  openForm,
  PHONE,
  press,
  useBrowser,
  visit,
} from './browser.js';
import { useOAuth, useProxy } from './deployments.js';

describe.skipIf(noBrowser)(`tokens in ${CHROMIUM}`, () => {
  useBrowser();
  const oauth = useOAuth();
  const server = useServer({ env: oauth.env, tokens: { junior: 'protect.read|admin' } });
  const proxy = useProxy(server);

  const issue = async (name: string, scope: string) =>
    (await server.request('/tokens', { body: { name, scope } })).body.token;
  const shownSecret = (page: Page) =>
    page.getByRole('region', { name: 'Secret' }).locator('pre').innerText();

  async function act(page: Page, name: string, action: 'Rotate' | 'Revoke') {
    await press(page, name);
    await press(page.getByRole('dialog', { name, exact: true }), action);
    await press(page.getByRole('dialog', { name: `${action} ${name}?` }), action);
  }

  it('issues one with the picked scope, and shows its secret once', async () => {
    const page = await visit(server.url, server.tokens.admin, '/tokens');
    await openForm(page, 'New token');
    await page.getByLabel('Name').fill('doorbell');
    await page.getByLabel('Scope').fill('network/list_clients');
    await page.getByRole('radiogroup', { name: 'protect' }).getByText('Read').click();
    const scope = 'network/list_clients|protect.read';
    const { tools, shared_tools } = (await server.request('/tokens/explain', { body: { scope } }))
      .body;
    await expectText(
      page.getByRole('region', { name: 'Resulting tools' }),
      `Allows ${tools.length + shared_tools.length} tools`,
    );
    await expectAccessible(page);
    await press(page, 'Issue token');

    const secret = await shownSecret(page);
    await press(page.getByRole('region', { name: 'Client configuration' }), 'Copy');
    const copied = await eventually(async () =>
      JSON.parse(await page.evaluate('navigator.clipboard.readText()')),
    );
    expect(copied).toEqual({
      mcpServers: {
        unifi: {
          type: 'http',
          url: `${server.url}/mcp?listing=core`,
          headers: { Authorization: `Bearer ${secret}` },
        },
      },
    });
    expect(await statusWith(server, secret)).toBe(200);
    expect((await server.request('/tokens/doorbell')).body).toMatchObject({
      scope,
      expires_at: expect.any(String),
    });

    await press(page, 'Done');
    await press(page, 'doorbell');
    await page.reload();
    await expectText(
      page.getByRole('dialog'),
      /Last used\s+.+ ago \(\d+ \w+, \d\d:\d\d\)[^]*list_cameras/,
    );
    expect(await page.content()).not.toContain(secret);
    await expectAccessible(page);
  });

  it('rotates and revokes one on a phone', async () => {
    const old = await issue('flows', 'network.read');
    const page = await visit(server.url, server.tokens.admin, '/tokens', PHONE);
    await page.getByRole('table').waitFor();
    await expectTouchable(page);
    await act(page, 'flows', 'Rotate');
    const fresh = await shownSecret(page);
    expect([await statusWith(server, old), await statusWith(server, fresh)]).toEqual([403, 200]);

    await press(page, 'Done');
    await act(page, 'flows', 'Revoke');
    await expectText(page.getByRole('row', { name: /flows/ }), 'Revoked');
    expect(await statusWith(server, fresh)).toBe(403);
  });

  it('stays signed in over a rotation of its own token, but not over a revocation', async () => {
    const page = await visit(server.url, await issue('me', '*|admin|approve'), '/tokens');
    await act(page, 'me', 'Rotate');
    await press(page, 'Done');
    await goTo(page, 'Overview');
    await expectText(page.getByRole('main'), 'Reachable');
    await goTo(page, 'Tokens');
    await act(page, 'me', 'Revoke');
    await expectText(page.getByRole('main'), /Sign in[^]*expired or revoked/);
  });

  it('says what is wrong with a scope', async () => {
    const page = await visit(server.url, server.tokens.junior, '/tokens', PHONE);
    await openForm(page, 'New token');
    const preview = page.getByRole('region', { name: 'Resulting tools' });
    await page.getByLabel('Scope').fill('protcet');
    await expectText(preview, 'Grant "protcet"');
    await page.getByLabel('Scope').fill('protect');
    await expectText(preview, 'You cannot issue this');
    await page.getByLabel('Name').fill('wider');
    await press(page, 'Issue token');
    await expectText(page.getByRole('alert'), 'Refused');
    await expectTouchable(page);
    await page.getByLabel('Scope').fill('approve');
    await expectText(preview, 'can approve nothing');
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  it('narrows * to a level, and keeps the controller, single tools and denials', async () => {
    const page = await visit(server.url, server.tokens.admin, '/tokens');
    await openForm(page, 'New token');
    await page.getByLabel('Scope').fill('*@default | network/block_client | !access');
    await expectText(page.getByRole('dialog'), 'only on default; also network/block_client');
    for (const level of ['None', 'Read']) {
      await page.getByRole('radiogroup', { name: 'network' }).getByText(level).click();
    }
    expect((await page.getByLabel('Scope').inputValue()).split('|').toSorted()).toEqual([
      '!access',
      'access@default',
      'network.read@default',
      'network/block_client',
      'protect@default',
    ]);
    const preview = page.getByRole('region', { name: 'Resulting tools' });
    await expectText(preview, 'undo_change');
    await page.getByLabel('Scope').fill('network.write');
    await expectText(preview, /^Allows \d+ tools\s+\d+ write[^]*\d+ shared[^]*undo_change/);
  });

  it('sends a form once for two Enters that come before any timer runs', async () => {
    const page = await visit(server.url, server.tokens.admin, '/tokens');
    await openForm(page, 'New token');
    await page.getByLabel('Scope').fill('network.read');
    await page.getByLabel('Name').fill('hasty');
    // A busy browser handles keys ahead of its timers.
    await page.evaluate(`{
      const usual = setTimeout;
      window.setTimeout = (work, ms) => usual(work, ms || 500);
      window.hurry = () => (window.setTimeout = usual);
    }`);
    await page.getByLabel('Name').press('Enter');
    await page.keyboard.press('Enter');
    await page.evaluate('void hurry()');

    expect(await statusWith(server, await shownSecret(page))).toBe(200);
    const issued = (await server.auditEntries()).filter(({ args }) => args?.name === 'hasty');
    expect(issued).toHaveLength(1);
  });

  describe('signed in by OAuth, behind a path prefix, far from UTC', () => {
    const open = async (at: string) =>
      visit(proxy.url, await oauth.tokenFor('alice'), at, { timeZone: FAR_ZONE });
    const localTime = (time: string) =>
      new Date(time).toLocaleTimeString('en-GB', { timeZone: FAR_ZONE, timeStyle: 'short' });

    async function tryToLose(page: Awaited<ReturnType<typeof open>>) {
      await page.keyboard.press('Escape');
      await page.mouse.click(5, 5);
      await page.evaluate(
        `new Promise((done) => { addEventListener('hashchange', () => done()); history.back(); })`,
      );
      page.staysWhenAsked = true;
      await Promise.all([page.waitForEvent('dialog'), page.evaluate('location.reload()')]);
    }

    it('loses neither a filled form nor the secret to a stray key, click, Back or reload', async () => {
      const page = await open('/overview');
      await goTo(page, 'Tokens');
      const opener = page.getByRole('button', { name: 'New token' });
      await opener.dblclick({ delay: 100 });
      await formHasFocus(page);
      await page.getByLabel('Scope').fill('network.read');
      await page.getByLabel('Name').fill('kept');
      await tryToLose(page);
      // If the opener had the focus between the two dialogs, the second Enter could press it.
      await opener.evaluate((button: any) =>
        button.addEventListener('focus', () => (button.dataset.hadFocus = 'yes')),
      );
      await page.getByLabel('Name').press('Enter');
      await page.keyboard.press('Enter');

      const secret = await shownSecret(page);
      expect(await opener.getAttribute('data-had-focus')).toBeNull();
      await expectFocus(page.getByText('Copy it now.'));
      await page.keyboard.press('Enter');
      await tryToLose(page);
      expect(await shownSecret(page)).toBe(secret);
      await expectText(page.getByRole('dialog'), `${proxy.url}/mcp`);
      const issued = (await server.auditEntries()).filter(({ args }) => args?.name === 'kept');
      expect(issued).toMatchObject([{ tool: 'token.create', subject: 'alice' }]);

      await press(page, 'Done');
      await expectFocus(opener);
      await page.goBack();
      await expectText(page.getByRole('heading', { level: 1 }), 'Overview');
    });

    it('rotates once for a double click, and lists the grace and the revocation in local time', async () => {
      await issue('twice', 'protect.read');
      const page = await open('/tokens?token=twice');
      await press(page, 'Rotate');
      await page.getByLabel('The old secret stops working').selectOption('1h');
      await page.getByRole('button', { name: 'Rotate' }).dblclick();
      expect(await statusWith(server, await shownSecret(page))).toBe(200);
      expect((await server.auditEntries()).filter(({ args }) => args?.grace === '1h')).toHaveLength(
        1,
      );
      await press(page, 'Done');

      const row = page.getByRole('row', { name: /twice/ });
      const stored = async () => (await server.request('/tokens/twice')).body;
      await expectText(
        row,
        RegExp(`Old secret works until .*${localTime((await stored()).grace_ends_at)}`),
      );
      await act(page, 'twice', 'Revoke');
      await expectText(row, 'Revoked');
      await expectText(row, RegExp(`on .*${localTime((await stored()).revoked_at)}`));
      await expectFocus(row.getByRole('button'));
    });

    it('says that an action whose reply was lost may have happened', async () => {
      const secret = await issue('lost', 'protect.read');
      const page = await open('/tokens?token=lost');
      await press(page, 'Revoke');
      proxy.state = 'deaf';
      await press(page.getByRole('dialog', { name: 'Revoke lost?' }), 'Revoke');
      await expectText(page.getByRole('dialog').getByRole('alert'), 'may have happened');
      expect(await statusWith(server, secret)).toBe(403);
    });
  });
});
