import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Installation, simulate, TOKEN } from './installation.js';

const NAME = '<b>x</b>\u001b[2J\u009b31m\r\nforged line\u2028\u202e';
const SHOWN = String.raw`<b>x</b>\u001b[2J\u009b31m`;
/** Whatever a terminal would act on, but for the end of a line. */
const ACTIVE = /[^\n\P{Cc}]|[\p{Zl}\p{Bidi_Control}]|^forged/mu;

// The format is that of the server's log, so the commands need their own processes only once.
it.each([
  ['json', 'runHere'],
  ['text', 'run'],
] as const)('a name stays text in tables, errors and %s logs', async (format, run) => {
  const simulator = await simulate();
  const groups = simulator.state.network.site.rows('firewallgroup');
  const unused = groups.find(({ name }) => name === 'Web Ports')!;
  for (const group of groups) group.name = NAME;
  const site = new Installation({
    ...simulator.env,
    LOG_FORMAT: format,
    MCP_UNIFI_AUTH_TOKEN: TOKEN,
    // The warning about an unknown setting quotes its name.
    [`MCP_UNIFI_${NAME}`]: 'x',
  });
  const server = await site.serve();
  const printed = async (...args: string[]) => {
    const { stdout, stderr } = await site[run](args);
    return stdout + stderr;
  };
  // No tool gives a record such a name, so the change is to one that has it.
  const { token } = (await server.call('delete_firewall_group', { group_id: unused._id })).body;
  const { body } = await server.call('confirm_destructive_action', { token });
  expect(body).toHaveProperty('change_id');

  const call = (...args: string[]) => printed('call', '--url', server.url, ...args);
  const outputs = {
    list: await call('list_firewall_groups'),
    error: await call('get_firewall_group_details', '--arg', `group_id=${NAME}`),
    table: await printed('changes', 'list'),
    record: await printed('changes', 'show', body.change_id),
    audit: readFileSync(site.auditPath, 'utf8'),
    log: server.stderr,
  };
  for (const [where, text] of Object.entries(outputs)) {
    expect(text.toLowerCase(), where).toContain(SHOWN.toLowerCase());
    expect(text, where).not.toMatch(ACTIVE);
  }
  expect(JSON.parse(outputs.list)[0].name).toBe(NAME);
});
