import { readFile } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { calls } from '../changes/set-calls.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  noBrowser,
  openPage,
  press,
  signIn,
  useBrowser,
} from './browser.js';

describe.skipIf(noBrowser)(`collecting in ${CHROMIUM}`, () => {
  useBrowser();
  const server = useServer({
    tokens: { desk: 'network/rotate_wifi_password|network/create_vpn_user' },
  });

  it("shows a change's secrets on a click, with QR codes and a download", async () => {
    const set = calls(['rotate_wifi_password', {}], ['create_vpn_user', { name: 'Ana' }]);
    const { change_id } = await server.run('apply_changes', set);
    const wlan: any = server.simulator.state.network.site.find('wlanconf', 'Harbour Guest', 'name');
    const page = await openPage(server.url);
    await signIn(page, server.tokens.desk);
    await page.goto(`${server.url}/ui/#/changes/${change_id}`);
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
});
