import { beforeAll, describe, expect, it } from 'vitest';
import { readRequest } from '../../src/tools/host/search-request.js';
import { ToolSearch } from '../../src/tools/host/tool-search.js';
import { useResetServer } from '../support/reset-server.js';
import { toolsOf } from '../support/whole-catalogue.js';
import { SEARCH_REQUESTS } from './search-queries.js';

const resetServer = useResetServer();
let tools, find;
beforeAll(async () => {
  const server = await resetServer();
  tools = await toolsOf(server);
  find = (query) => server.app.get(ToolSearch).find(query, tools);
});
const namesFor = async (query, count) =>
  (await find(query)).slice(0, count).map(({ name }) => name);

describe('search', () => {
  it.each([
    ['move a device to another VLAN', 'update_switch_port'],
    ['move the NAS into the servers network', 'update_switch_port'],
    ['move a switch to another site', 'move_device'],
    ['new devices this week', 'list_known_clients'],
    ['new vouchers', 'list_vouchers'],
    ['new port forward', 'create_port_forward'],
    ['who removed the port forward', 'list_changes'],
    ['can IoT reach the printer?', 'check_access'],
    ['would you please delete the test vlan?', 'delete_vlan'],
    ['what does delete_wlan do?', 'delete_wlan'],
  ])('answers "%s" with %s', async (query, tool) => {
    expect(await namesFor(query, 2)).toContain(tool);
  });

  it.each([
    'why is the Wi-Fi slow?',
    'slow wifi',
    'wlan problems',
    'trouble with the guest wifi',
    'the wifi is down',
    'nobody can get online',
    'my new laptop is slow since the update',
    'wifi connections drop at night',
    'can you tell me why the wifi is slow',
  ])('offers a diagnosis and nothing destructive for "%s"', async (query) => {
    expect((await namesFor(query, 1))[0]).toMatch(/^diagnose_/);
    expect((await find(query)).map(({ effect }) => effect)).not.toContain('destructive');
  });

  it("ranks no destructive tool for a question, even in that tool's own words", async () => {
    for (const { name } of tools.filter(({ effect }) => effect === 'destructive')) {
      const words = name.replaceAll('_', ' ');
      for (const query of [`Should I ${words}`, `${words}?`])
        expect((await find(query)).map(({ effect }) => effect)).not.toContain('destructive');
      expect(await namesFor(words, 8)).toContain(name);
    }
  });

  it.each([
    'the switch is stuck, restart it',
    'do a speed test',
    'shut down port 4',
    'when it is quiet, reboot the AP',
  ])('does not take "%s" for a question', (query) =>
    expect(readRequest(query).isQuestion).toBe(false),
  );

  it.each(['change the password on the guest network', 'put a limit on the guest network'])(
    'does not take "%s" for moving a device',
    async (query) => expect(await namesFor(query, 3)).not.toContain('update_switch_port'),
  );

  it('does not answer a question about a password with a new one', async () => {
    expect(await namesFor('what is the guest wifi password', 1)).toEqual(['list_wlans']);
  });

  it('has a right tool in the first five for most requests that it was not tuned to', async () => {
    let found = 0;
    for (const [query, ...right] of SEARCH_REQUESTS)
      found += Number((await namesFor(query, 5)).some((name) => right.includes(name)));
    expect(found / SEARCH_REQUESTS.length).toBeGreaterThanOrEqual(0.8);
  });
});
