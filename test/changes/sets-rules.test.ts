import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { parseGrants } from '../../src/auth/grants.js';
import { Dispatcher } from '../../src/tools/dispatch/dispatcher.js';
import { useResetServer } from '../support/reset-server.js';
import { calls, LAB } from './set-calls.js';

// A set is never a way round a rule: for any caller it is judged as its calls are, one by one.

const reset = useResetServer();
const folder = mkdtempSync(join(tmpdir(), 'mcp-unifi-sets-'));
afterAll(() => rmSync(folder, { recursive: true }));
const guardrails = join(folder, 'guardrails.yaml');
writeFileSync(
  guardrails,
  'never:\n  - { name: No guest SSH, from: "network:Guest", to: "network:Staff", port: 22 }\n',
);
const env = {
  MCP_UNIFI_GUARDRAILS_FILE: guardrails,
  MCP_UNIFI_APPROVAL_REQUIRED: 'network/delete_vlan|network/create_firewall_*',
};

/** None depends on another, so each can also come alone. */
const POOL: [string, object][] = [
  ['create_vlan', LAB],
  ['rename_device', { device_mac: 'Lobby AP', name: 'Hall AP' }],
  ['delete_port_forward', { forward_id: 'Build SSH' }],
  ['update_camera', { camera_id: 'Workshop', name: 'Shop' }],
  ['set_access_user_status', { user_id: 'Tom Becker', status: 'DEACTIVATED' }],
  ['create_iot_network', { name: 'Things', vlan_id: 78, passphrase: 'things-passphrase' }],
];
const DENIALS = ['create_vlan', 'delete_vlan', 'create_wlan', 'create_port_forward', 'rename_*']
  .map((tool) => `!network/${tool}`)
  .concat('!protect', '!access.write');

const ways = fc.record({
  grants: fc
    .tuple(
      fc.constantFrom('*', '*', 'network|protect', 'network.write|protect|access', '*.read'),
      fc.subarray(DENIALS, { maxLength: 1 }),
    )
    .map((parts) => parts.flat().join('|')),
  view: fc.constantFrom({}, {}, {}, { readonly: true }, { modules: ['network', 'access'] }),
});

async function callAs(server, { grants, view }, tool: string, args: object): Promise<any> {
  const caller = {
    clientId: 'anyone',
    key: 'anyone',
    parties: ['anyone'],
    grants: parseGrants(grants),
    reidentify: async () => caller,
  };
  const { failure, value } = await server.app.get(Dispatcher).call({ caller, view, tool, args });
  return failure ? undefined : value;
}

/** Refused, or what it waits for. */
const verdictOf = (preview) =>
  !preview ? 3 : preview.needs_approval ? 2 : preview.needs_confirmation ? 1 : 0;

it('is refused, approved and confirmed as the strictest of its calls', async () => {
  const server = await reset({ env });
  const seen = new Set<number>();
  const property = fc.asyncProperty(
    ways,
    fc.shuffledSubarray(POOL, { minLength: 1, maxLength: 3 }),
    async (way, pairs) => {
      const judge = async (tool, args) =>
        verdictOf(await callAs(server, way, tool, { ...args, dry_run: true }));
      const alone = await Promise.all(pairs.map(([tool, args]) => judge(tool, args)));
      const together = await judge('apply_changes', calls(...pairs));
      expect(together).toBe(Math.max(...alone));
      seen.add(together);
    },
  );
  await fc.assert(property, { seed: 17, numRuns: Number(process.env.SET_RULE_RUNS ?? 40) });
  expect(seen.size).toBe(4);
});

it('is listed and undone only by those who could list and undo each call', async () => {
  const pairs = POOL.slice(0, 5);
  const sample = fc.sample(ways, { seed: 17, numRuns: 12 });
  const judge = async (server, changes) => {
    const verdicts: { listed: boolean; undo: number }[] = [];
    for (const way of sample) {
      const listed = (await callAs(server, way, 'list_changes', {})) ?? [];
      const undos = changes.map(({ change_id }) =>
        callAs(server, way, 'undo_change', { change_id, dry_run: true }),
      );
      const undo = Math.max(...(await Promise.all(undos)).map(verdictOf));
      verdicts.push({ listed: listed.length === changes.length, undo });
    }
    return verdicts;
  };

  let server = await reset({ env });
  const changes: unknown[] = [];
  for (const [tool, args] of pairs) changes.push(await server.run(tool, args));
  const alone = await judge(server, changes);
  server = await reset({ env });
  expect(await judge(server, [await server.run('apply_changes', calls(...pairs))])).toEqual(alone);
  expect(new Set(alone.map(({ listed }) => listed)).size).toBe(2);
  expect(new Set(alone.map(({ undo }) => undo))).toEqual(new Set([2, 3]));
});

it('needs the destructive grant to lay the network open only in Network', async () => {
  const server = await reset({ env });
  const wide = {
    name: 'Open',
    action: 'ALLOW',
    source_zone: 'External',
    destination_zone: 'Internal',
  };
  const set = { ...calls(['create_firewall_policy', wide], POOL[3]), dry_run: true };
  const preview = (grants: string) => callAs(server, { grants, view: {} }, 'apply_changes', set);
  expect((await preview('network|protect.write')).impact.access.exposes).toBeDefined();
  expect(await preview('network.write|protect')).toBeUndefined();
});

const allow = { name: 'In', action: 'ALLOW', source_zone: 'Hotspot', destination_zone: 'Internal' };
const hidden: [string, object] = [
  'create_firewall_policy',
  { ...allow, protocol: 'tcp', enabled: false },
];
const enabled = (more = {}): [string, object] => [
  'update_firewall_policy',
  { policy: 'In', enabled: true, ...more },
];
const byList = enabled({ updates: { destination: { port_group_id: 'Ports' } } });
const list = (port): [string, object] => [
  'create_traffic_matching_list',
  { name: 'Ports', type: 'PORTS', members: [port] },
];

it.for([
  ['a policy that is made off and then switched on', [hidden, enabled()], false],
  ['a list of other ports', [list('631'), hidden, byList], true],
  [
    'a list that a later call edits as a group',
    [
      list('631'),
      hidden,
      byList,
      ['update_firewall_group', { group_id: 'Ports', members: ['22'] }],
    ],
    false,
  ],
  [
    'a group that a later call edits as a list',
    [
      ['create_firewall_group', { name: 'Ports', group_type: 'port-group', members: ['631'] }],
      hidden,
      byList,
      ['update_traffic_matching_list', { id: 'Ports', members: ['22'] }],
    ],
    false,
  ],
  [
    'a group that is renamed and then edited as a list',
    [
      ['update_firewall_group', { group_id: 'Web Ports', name: 'Ports' }],
      hidden,
      byList,
      ['update_traffic_matching_list', { id: 'Ports', members: ['22'] }],
    ],
    false,
  ],
] as [string, [string, object][], boolean][])(
  'holds %s against a guardrail',
  async ([, pairs, passes]) => {
    const server = await reset({ env });
    const { ok, body } = await server.call('apply_changes', { ...calls(...pairs), dry_run: true });
    expect([ok, /would break guardrail/.test(body.error)]).toEqual([passes, !passes]);
  },
);

it("waits for one approval, from somebody who holds every call's grant", async () => {
  const server = await reset({ env });
  const group = { name: 'Mail', group_type: 'port-group', members: ['25'] };
  const { change_id, status } = await server.run(
    'apply_changes',
    calls(['create_firewall_group', group], POOL[3]),
  );
  expect(status).toBe('pending_approval');
  const approve = async (grants: string) => {
    const caller = {
      clientId: 'ana',
      key: 'ana',
      parties: ['ana'],
      grants: parseGrants(grants),
      reidentify: async () => caller,
    };
    const request = { caller, tool: 'approve_change', args: { change_id }, unlisted: true };
    return server.app.get(Dispatcher).call(request);
  };
  expect(await approve('network|approve')).toMatchObject({ failure: 'not_found' });
  expect((await approve('network|protect|approve')).value).toMatchObject({ results: [{}, {}] });
  expect(server.lastAuditEntry().tools).toEqual(['create_firewall_group', 'update_camera']);
});
