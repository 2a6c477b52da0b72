import { readFile } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { calls } from '../changes/set-calls.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  noBrowser,
  press,
  useBrowser,
  visit,
} from './browser.js';

const CODE = /\b\d{5}-?\d{5}\b/;

describe.skipIf(noBrowser)(`collecting in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({
    tokens: { desk: 'network/rotate_wifi_password|network/create_vpn_user' },
  });

  it("shows a change's secrets on a click, with QR codes and a download", async () => {
    const set = calls(['rotate_wifi_password', {}], ['create_vpn_user', { name: 'Ana' }]);
    await server.run('apply_changes', set);
    const wlan: any = server.simulator.state.network.site.find('wlanconf', 'Harbour Guest', 'name');
    const page = await visit(server.url, server.tokens.desk, '/changes');
    await page.getByRole('link', { name: 'Collect' }).click();
    const dialog = page.getByRole('dialog');
    await expectText(dialog, 'can be collected until');
    expect(await dialog.textContent()).not.toContain(wlan.x_passphrase);

    await press(dialog, 'Show');
    await expectText(dialog, wlan.x_passphrase);
    expect(await dialog.getByRole('img', { name: /^QR code/ }).count()).toBe(2);
    await expectAccessible(page);
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      press(dialog, 'Download Ana.conf'),
    ]);
    expect(await readFile(await file.path(), 'utf8')).toMatch(/^\[Interface\]\nPrivateKey = /);
  });

  it('keeps voucher codes on show through a stray click, Enter, Escape and Back', async () => {
    await server.run('create_vouchers', { name: 'Lobby', count: 2 });
    const page = await visit(server.url, server.tokens.admin, '/changes');
    const row = page.getByRole('listitem').filter({ hasText: 'Lobby' });
    await row.getByRole('link', { name: 'Collect' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('button', { name: 'Show', exact: true }).dblclick();
    await expectText(dialog, CODE);
    const address = page.url();
    for (const key of ['Enter', 'Escape']) await page.keyboard.press(key);
    await page.mouse.click(300, 300);
    await page.goBack();
    await page.waitForURL(address);
    expect(await dialog.innerText()).toMatch(CODE);
    await press(dialog, 'Hide');
    await expectText(dialog, 'can be collected until');
    expect(await dialog.innerText()).not.toMatch(CODE);
  });
});
