import { describe, expect, it, onTestFinished } from 'vitest';
import { startTestServer } from '../../src/testing/index.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  noBrowser,
  openPage,
  press,
  refresh,
  signIn,
  useBrowser,
  visit,
} from './browser.js';

describe.skipIf(noBrowser)(`signing in and the overview in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({
    tokens: { viewer: 'protect.read', approver: 'network|approve' },
  });

  it('says why a token is refused, and takes one as it is pasted', async () => {
    const page = await visit(server.url, server.tokens.viewer, '/');
    await press(page, 'Sign out');
    for (const [typed, reason] of [
      ['', 'Enter a token'],
      ['tökén', 'only ASCII'],
      ['wrong', 'invalid, expired or revoked'],
    ]) {
      await page.getByLabel('Token').fill(typed!);
      await page.keyboard.press('Enter');
      await expectText(page.getByRole('alert'), reason!);
    }
    await expectAccessible(page);
    await signIn(page, ` Bearer ${server.tokens.admin} `);
    await expectText(page.getByRole('complementary'), 'admin, approve');
  });

  it('keeps the form, and signs in once, while the server is slow', async () => {
    const page = await visit(server.url, server.tokens.viewer, '/');
    await page.route('**/ui/authentication', (route) => route.abort());
    await press(page, 'Sign out');
    await page.getByLabel('Token').fill(server.tokens.viewer!);

    let answer = () => {};
    const answered = new Promise<void>((resolve) => (answer = resolve));
    const asked: string[] = [];
    await page.route(/\/(authentication|status)$/, async (route) => {
      asked.push(route.request().url().split('/').at(-1)!);
      await answered;
      await route.continue();
    });
    await refresh(page);
    await eventually(() => expect(asked).toContain('authentication'));
    await page.getByLabel('Token').press('Enter');
    await page.keyboard.press('Enter');
    await eventually(() => expect(asked).toContain('status'));
    expect(asked.filter((name) => name === 'status')).toHaveLength(1);
    answer();
    await page.getByRole('navigation').waitFor();
  });

  it('keeps the token for this tab alone, until signing out', async () => {
    const page = await visit(server.url, server.tokens.admin, '/tokens');
    await page.reload();
    await expectText(page.getByRole('heading', { level: 1 }), 'Tokens');
    expect(JSON.stringify([page.url(), await page.context().storageState()])).not.toContain(
      server.tokens.admin,
    );

    await press(page, 'Sign out');
    await expectText(page.getByRole('heading', { level: 1 }), 'Sign in');
    expect(await page.evaluate('sessionStorage.length')).toBe(0);
  });

  it.each([
    ['admin', ['Overview', 'Approvals', 'Activity', 'Changes', 'Access', 'Tokens']],
    ['approver', ['Overview', 'Approvals', 'Changes', 'Access']],
    ['viewer', ['Overview']],
  ])('shows %s the views of its grants', async (client, views) => {
    const page = await visit(server.url, server.tokens[client], '/');
    const links = await page.getByRole('navigation').getByRole('link').allInnerTexts();
    expect(links.toSorted()).toEqual(views.toSorted());
  });

  it('says that a link may not be opened, and opens it for a token that may', async () => {
    const page = await visit(server.url, server.tokens.viewer, '/tokens?token=viewer');
    await expectText(page.getByRole('main'), /You may not open Tokens[^]*the grant “admin”/);
    await press(page, 'Sign out');
    await page.getByLabel('Token').fill(server.tokens.admin!);
    await page.keyboard.press('Enter');
    await expectText(page.getByRole('dialog', { name: 'viewer' }), 'list_cameras');
    await page.goto(`${server.url}/ui/#/tokensx`);
    await expectText(page.getByRole('main'), 'There is no such view');
  });

  it('asks for no token without authentication, and says that the data is simulated', async () => {
    const env = {
      STUB_MODE: 'true',
      MCP_UNIFI_AUTH_REQUIRED: 'false',
      MCP_UNIFI_AUTH_TOKENS: undefined,
    };
    const open = await startTestServer({ env });
    onTestFinished(() => open.close());
    const page = await openPage(open.url);
    await expectText(page.getByRole('main'), 'Simulated data');
    expect(await page.getByRole('button', { name: 'Sign out' }).count()).toBe(0);
  });

  it('remembers the chosen theme', async () => {
    const page = await visit(server.url, server.tokens.viewer, '/');
    await press(page, 'Use the dark theme');
    await page.reload();
    await page.getByRole('button', { name: 'Use the light theme' }).waitFor();
    expect(await page.evaluate('getComputedStyle(document.body).colorScheme')).toBe('dark');
  });

  it('runs under a policy that blocks an inline style', async () => {
    const page = await visit(server.url, server.tokens.viewer, '/');
    await page.evaluate(
      `document.head.append(Object.assign(document.createElement('style'), { textContent: 'p {}' }))`,
    );
    await eventually(() => expect(page.incidents.splice(0)).toEqual(['style-src-elem inline']));
  });
});
