import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Guardrails } from '../../src/modules/network/reachability/guardrails/guardrails.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import { decide } from './forwards.js';

describe('a timed change that opens access', () => {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-unifi-test-'));
  const file = join(folder, 'guardrails.yaml');
  writeFileSync(file, 'never: []');
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const server = useServer({
    tokens: { bot: '*' },
    env: {
      MCP_UNIFI_APPROVAL_WHEN: 'opens-between-networks',
      MCP_UNIFI_GUARDRAILS_FILE: file,
    },
  });
  const ask = (tool: string, args: object) =>
    server.call(tool, args, { as: 'bot' }).then(({ body }) => body);
  const allow = (name: string, more = {}) =>
    ask('create_firewall_policy', {
      name,
      action: 'allow',
      source_zone: 'Hotspot',
      destination_zone: 'Internal',
      destination_addresses: ['192.168.1.21'],
      protocol: 'tcp',
      destination_ports: '631',
      position: 'first',
      ...more,
    });

  let change_id: string;
  beforeAll(async () => {
    const asked = await allow('Contractor', { undo_at: '2h' });
    ({ change_id } = (await decide(server, asked)).body);
  });

  it('needs approval to be kept, for what it opens', async () => {
    const asked = await ask('keep_change', { change_id, undo_at: '3h' });
    expect(asked).toMatchObject({ status: 'pending_approval', impact: { access: { closes: [] } } });
    expect(asked.impact.access.opens.join()).toContain('631');
    expect((await decide(server, asked)).body).toMatchObject({ kept: true });
  });

  it('does not let a copy pass as opening nothing', async () => {
    const copy = (more = {}) => allow('Copy', { dry_run: true, ...more });
    // Also a shorter one, since the other's end can be brought forward.
    expect(await copy({ undo_at: '1h' })).toMatchObject({ needs_approval: true });
    const lasting = await copy();
    expect(lasting.needs_approval).toBe(true);
    expect(lasting.impact.access.opens.join()).toMatch(/have ended: .*631/);
  });

  it('can be edited meanwhile', async () => {
    const edit = { policy: 'Contractor', updates: { enabled: false }, dry_run: true };
    expect(await ask('update_firewall_policy', edit)).toMatchObject({ dry_run: true });
  });

  it('cannot be kept or copied against a guardrail that has come since', async () => {
    writeFileSync(file, 'never: [{name: No guests, from: Guest, to: Default}]');
    await eventually(() => expect(server.app.get(Guardrails).of('default')).toHaveLength(1));
    expect((await ask('keep_change', { change_id })).error).toContain('No guests');
    expect((await allow('Copy')).error).toContain('No guests');
    expect(await ask('undo_change', { change_id })).toMatchObject({ undone: true });
  });
});
