import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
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
  PHONE,
  press,
  signIn,
  useBrowser,
} from './browser.js';

describe.skipIf(noBrowser)(`signing in and the overview in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({
    tokens: { viewer: 'protect.read', approver: 'network|approve' },
  });

  it('says why a token is refused, and takes one as it is pasted', async () => {
    const page = await openPage(server.url);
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

  it('keeps the token for this tab alone, until signing out', async () => {
    const page = await openPage(server.url);
    await signIn(page, server.tokens.admin, 'Tokens');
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
    ['admin', ['Overview', 'Approvals', 'Activity', 'Changes', 'Tokens']],
    ['approver', ['Overview', 'Approvals', 'Changes']],
    ['viewer', ['Overview']],
  ])('shows %s the views of its grants', async (client, views) => {
    const page = await openPage(server.url);
    await signIn(page, server.tokens[client]);
    expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual(views);
  });

  it.each([undefined, PHONE])('shows each controller and module at size %j', async (viewport) => {
    const page = await openPage(server.url, viewport);
    await signIn(page, server.tokens.admin);
    const [{ version, certificate }] = (await server.request('/status/controllers')).body;
    await page.locator('summary:visible').click();
    for (const text of ['Reachable', version, certificate.fingerprint]) {
      await expectText(page.getByRole('table', { name: 'Controllers' }), text);
    }
    await expectText(
      page.getByRole('table', { name: 'Modules and plugins' }),
      /protect\s+Built in/,
    );
    expect(await page.getByText('Simulated data').count()).toBe(0);
    await expectAccessible(page);
  });

  it('shows a console that is away, and recovers from a request that failed', async () => {
    const away = await startTestServer();
    onTestFinished(() => away.close());
    away.simulator.faults.add({ path: 'stat/sysinfo', status: 500 });
    const page = await openPage(away.url);
    await page.route('**/status/controllers', (route) => route.abort(), { times: 1 });
    await signIn(page, away.tokens.admin);
    await expectText(page.getByRole('alert'), 'The server did not answer.');
    await press(page, 'Try again');
    await expectText(page.getByRole('table', { name: 'Controllers' }), /500[^]*Unreachable/);
  });

  it('works without authentication, and says that the data is simulated', async () => {
    const env = {
      STUB_MODE: 'true',
      MCP_UNIFI_AUTH_REQUIRED: 'false',
      MCP_UNIFI_AUTH_TOKENS: undefined,
    };
    const open = await startTestServer({ env });
    onTestFinished(() => open.close());
    const page = await openPage(open.url);
    await signIn(page, '');
    await expectText(page.getByRole('main'), 'Simulated data');
    await expectAccessible(page);
  });

  it("works below a proxy's path prefix", async () => {
    const proxy = createServer((incoming, outgoing) => {
      const { url, method, headers } = incoming;
      if (!url!.startsWith('/unifi/')) return outgoing.writeHead(404).end();
      const forwarded = request(
        server.url + url!.slice('/unifi'.length),
        { method, headers },
        (reply) => reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
      );
      return incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const page = await openPage(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}/unifi`);
    await signIn(page, server.tokens.admin, 'Activity');
    await page.getByRole('application', { name: 'Calls per hour' }).waitFor();
    await expectText(page.getByRole('main'), 'The chain verifies');
  });

  it('remembers the chosen theme', async () => {
    const page = await openPage(server.url);
    await signIn(page, server.tokens.viewer);
    await press(page, 'Use the dark theme');
    await page.reload();
    await page.getByRole('button', { name: 'Use the light theme' }).waitFor();
    expect(await page.evaluate('getComputedStyle(document.body).colorScheme')).toBe('dark');
  });

  it('runs under a policy that blocks an inline style', async () => {
    const page = await openPage(server.url);
    await page.evaluate(
      `document.head.append(Object.assign(document.createElement('style'), { textContent: 'p {}' }))`,
    );
    await eventually(() => expect(page.incidents.splice(0)).toEqual(['style-src-elem inline']));
  });
});
