import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { statusWith } from '../auth/requests.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  goTo,
  noBrowser,
  openPage,
  PHONE,
  press,
  signIn,
  useBrowser,
} from './browser.js';

describe.skipIf(noBrowser)(`tokens in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({ tokens: { junior: 'protect.read|admin' } });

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
    const page = await openPage(server.url);
    await signIn(page, server.tokens.admin, 'Tokens');
    await expectAccessible(page);
    await press(page, 'New token');
    await page.getByLabel('Name').fill('doorbell');
    await page.getByLabel('Scope').fill('network/list_clients');
    await page.getByRole('radiogroup', { name: 'protect' }).getByText('Read').click();
    const scope = 'network/list_clients|protect.read';
    const { tools } = (await server.request('/tokens/explain', { body: { scope } })).body;
    await expectText(
      page.getByRole('region', { name: 'Resulting tools' }),
      `Allows ${tools.length} tools`,
    );
    await expectAccessible(page);
    await press(page, 'Issue token');

    const secret = await shownSecret(page);
    await expectAccessible(page);
    await press(page.getByRole('region', { name: 'Client configuration' }), 'Copy');
    expect(JSON.parse(await page.evaluate('navigator.clipboard.readText()'))).toEqual({
      mcpServers: {
        unifi: {
          type: 'http',
          url: `${server.url}/mcp`,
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
    await page.reload();
    await press(page, 'doorbell');
    await expectText(page.getByRole('dialog'), /Last used\s+.+ ago[^]*list_cameras/);
    expect(await page.content()).not.toContain(secret);
    await expectAccessible(page);
  });

  it('rotates and revokes one on a phone', async () => {
    const old = await issue('flows', 'network.read');
    const page = await openPage(server.url, PHONE);
    await signIn(page, server.tokens.admin, 'Tokens');
    await expectAccessible(page);
    await act(page, 'flows', 'Rotate');
    const fresh = await shownSecret(page);
    expect([await statusWith(server, old), await statusWith(server, fresh)]).toEqual([403, 200]);

    await press(page, 'Done');
    await act(page, 'flows', 'Revoke');
    await expectText(page.getByRole('row', { name: /flows/ }), 'Revoked');
    expect(await statusWith(server, fresh)).toBe(403);
  });

  it('stays signed in over a rotation of its own token, but not over a revocation', async () => {
    const page = await openPage(server.url);
    await signIn(page, await issue('me', '*|admin|approve'), 'Tokens');
    await act(page, 'me', 'Rotate');
    await press(page, 'Done');
    await goTo(page, 'Changes');
    await expectText(page.getByRole('main'), 'No changes');
    await goTo(page, 'Tokens');
    await act(page, 'me', 'Revoke');
    await expectText(page.getByRole('main'), /Sign in[^]*expired or revoked/);
  });

  it('says what is wrong with a scope', async () => {
    const page = await openPage(server.url, PHONE);
    await signIn(page, server.tokens.junior, 'Tokens');
    await press(page, 'New token');
    const preview = page.getByRole('region', { name: 'Resulting tools' });
    await page.getByLabel('Scope').fill('protcet');
    await expectText(preview, 'Grant "protcet"');
    await page.getByLabel('Scope').fill('protect');
    await expectText(preview, 'You cannot issue this');
    await page.getByLabel('Name').fill('wider');
    await press(page, 'Issue token');
    await expectText(page.getByRole('alert'), 'Refused');
    await expectAccessible(page);
  });
});
