import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import {
  CHROMIUM,
  expectAccessible,
  expectText,
  expectTouchable,
  MARKUP,
  noBrowser,
  PHONE,
  press,
  useBrowser,
  visit,
} from './browser.js';

const GUARDRAILS = `never:
  - { name: No remote desktop, from: internet, to: any, port: 3389 }
  - { name: Cameras stay apart, from: Cameras, to: Staff }`;

describe.skipIf(noBrowser)(`access in ${CHROMIUM}`, () => {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-unifi-test-'));
  writeFileSync(join(folder, 'guardrails.yaml'), GUARDRAILS);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  useBrowser();
  const server = useServer({
    simulator: { sites: ['north', 'south'] },
    tokens: { reader: 'network.read' },
    env: {
      UNIFI_SITE: '*',
      MCP_UNIFI_GUARDRAILS_FILE: join(folder, 'guardrails.yaml'),
      MCP_UNIFI_CACHE_TTL_MS: '0',
    },
  });
  const open = (search = '', look = {}) =>
    visit(server.url, server.tokens.reader, `/access${search}`, look);
  const panel = (page, name) =>
    page.locator('section', { has: page.getByRole('heading', { name, level: 2 }) });

  it('draws the matrix, and opens the rules behind a cell by keyboard', async () => {
    const page = await open('', PHONE);
    const cell = (name) => page.getByRole('button', { name });
    expect(await cell(/^IoT to internet: Unknown/).innerText()).toBe('?');
    await expectText(panel(page, 'Guardrails'), /desktop\s+Holds[^]*apart\s+Broken[^]*can reach/);
    await expectText(panel(page, 'Security findings'), /High\s+guardrail 'Cameras stay apart'/i);
    await expectAccessible(page);
    await expectTouchable(page);

    await cell(/^IoT to Guest/).focus();
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.press('Enter');
    await expectText(page.getByRole('dialog'), /From IoT to Staff[^]*'Block IoT to Staff'/);
    await page.keyboard.press('Escape');
    await eventually(async () =>
      expect(await page.locator(':focus').getAttribute('aria-label')).toBe('IoT to Staff: Blocked'),
    );
    expect(await server.auditEntries()).toContainEqual(
      expect.objectContaining({ tool: 'check_access', client_id: 'reader' }),
    );
  });

  it('answers a question, keeps it in the address, and says what it cannot find', async () => {
    const page = await open();
    const form = panel(page, 'Can A reach B?');
    await form.getByLabel('From').fill(' iot ');
    await form.getByRole('combobox', { name: 'To', exact: true }).fill('Printer');
    await form.getByLabel('Port').fill('631');
    await press(form, 'Check');
    await expectText(form, /Blocked\. IoT cannot reach Printer.*631/);
    await page.reload();
    await expectText(form, 'Blocked. IoT cannot reach Printer');
    await form.getByLabel('From').fill(MARKUP);
    await press(form, 'Check');
    await expectText(form.getByRole('alert'), MARKUP);
    expect(await form.innerText()).not.toContain('Blocked.');
  });

  it('finds one of 500 controllers, and narrows a large matrix', async () => {
    const north = server.simulator.state.network.site.siblings[1]!;
    const staff = north.find('networkconf', 'Staff', 'name')!;
    for (let n = 0; n < 8; n++) {
      const own = { name: `Tenant ${n}`, vlan: 100 + n, ip_subnet: `10.${n}.0.1/24` };
      north.rows('networkconf').push({ ...staff, ...own, _id: String(n).repeat(24) });
    }
    const page = await open();
    await page.route('**/status', async (route) => {
      const status = await (await route.fetch()).json();
      status.controllers.splice(1, 0, ...Array.from({ length: 498 }, (_, n) => `shop-${n}`));
      await route.fulfill({ json: status });
    });
    await page.reload();
    await page.getByRole('combobox', { name: 'Controller' }).fill('nor');
    await page.getByRole('option', { name: 'default/north' }).click();
    await page.getByLabel('Only rows named').fill('tenant 7');
    await eventually(async () =>
      expect(await page.getByRole('rowheader').allInnerTexts()).toEqual(['Tenant 7']),
    );
    expect(page.url()).toContain('controller=default%2Fnorth');
  });

  it('lets a person choose among more networks than it can draw', async () => {
    const south = server.simulator.state.network.site.siblings[2]!;
    const staff = south.find('networkconf', 'Staff', 'name')!;
    for (let n = 0; n < 130; n++) {
      const own = { name: `Unit ${n}`, vlan: 100 + n, ip_subnet: `10.200.${n}.1/24` };
      south.rows('networkconf').push({ ...staff, ...own, _id: String(n).padStart(24, 'a') });
    }
    const page = await open('?controller=default/south');
    const expectRows = (...names: string[]) =>
      eventually(async () =>
        expect(await page.getByRole('rowheader').allInnerTexts()).toEqual([
          'internet',
          'gateway',
          ...names,
        ]),
      );
    await expectText(panel(page, 'Who reaches whom'), /This site has 13\d networks/);
    for (const name of ['Unit 129', 'IoT']) {
      await page.getByRole('combobox', { name: 'Add a network' }).fill(name);
      await page.getByRole('option', { name }).click();
    }
    await expectRows('IoT', 'Unit 129');
    await press(page, 'Remove IoT');
    await expectRows('Unit 129');
  });

  it('shows nothing as holding or blocked when a list cannot be read', async () => {
    onTestFinished(server.simulator.faults.add({ path: 'portforward', status: 500 }));
    const page = await open();
    await expectText(panel(page, 'Who reaches whom').getByRole('alert'), /failed to give/);
    await expectText(panel(page, 'Guardrails'), /desktop\s+Unknown/);
    await expectText(panel(page, 'Security findings'), 'Some checks could not be made');
  });
});
