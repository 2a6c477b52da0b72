import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { wordsFor } from '../../src/changes/show/words/step-words.js';
import { Store } from '../../src/store/store.js';
import { callAsPerson, rawTextIn } from '../support/for-person.js';
import { useResetServer } from '../support/reset-server.js';

const reset = useResetServer();
const start = () =>
  reset({
    tokens: { blind: 'network|approve|!network/list_networks' },
    env: { MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_iot_network' },
  });
const sentencesOf = ({ steps }) => steps.map(({ sentence }) => sentence);
const MOVE = { wlan_id: 'Harbour Guest', updates: { networkconf_id: 'IoT' } };
const MOVED = 'Move the Wi-Fi network Harbour Guest from Guest to IoT';

describe('a step in words', () => {
  it.for([
    ['update_wlan', MOVE, MOVED],
    [
      'set_port_state',
      { device_mac: 'Core Switch', port_idx: 6, enable: false },
      'Turn off port 6 (Server) of Core Switch',
    ],
    ['restart_device', { device_mac: 'Lobby AP' }, "Restart 'Lobby AP'"],
    [
      'update_wlan',
      { wlan_id: 'Harbour', updates: { x_passphrase: 'correct horse battery' } },
      'Change the passphrase of the Wi-Fi network Harbour',
    ],
  ] as const)('of %s has names', async ([tool, args, sentence]) => {
    const preview = await callAsPerson(await start(), tool, { ...args, dry_run: true });
    expect(preview).toMatchObject({ summary: sentence, steps: [{ sentence }] });
  });

  it('names what the same change will make', async () => {
    const server = await start();
    await server.run('create_iot_network', {
      name: 'Sensors',
      vlan_id: 50,
      passphrase: 'correct horse',
    });
    const [request] = (await server.request('/approvals')).body;
    expect(sentencesOf(request)).toContain(
      'Create the Wi-Fi network Sensors on the network Sensors',
    );
    expect(rawTextIn(request)).toEqual([]);
    expect(JSON.stringify(request)).not.toMatch(/horse|name not shown/);
  });

  it('is in the title and steps of a set', async () => {
    const changes = [
      { tool: 'update_wlan', arguments: MOVE },
      { tool: 'locate_device', arguments: { device_mac: 'Lobby AP' } },
    ];
    const preview = await callAsPerson(await start(), 'apply_changes', { changes, dry_run: true });
    expect(sentencesOf(preview)).toEqual([MOVED, "Start blinking 'Lobby AP'"]);
    expect(preview.summary).toBe(sentencesOf(preview).join('; '));
  });

  it('keeps its names in an undo that reads none of their lists', async () => {
    const server = await start();
    const args = { user_id: 'Jonas Lindqvist', add: ['Administrators'], remove: ['IT'] };
    const { change_id } = await server.run('assign_access_policies', args);
    const undo = await callAsPerson(server, 'undo_change', { change_id, dry_run: true });
    expect(sentencesOf(undo)).toEqual([
      'Replace Administrators with IT in the door policies of the Access user Jonas Lindqvist',
    ]);
    expect(undo.steps[0].names).toBeUndefined();
  });

  it('calls a record by its present name in the undo of a rename', async () => {
    const server = await start();
    const { change_id } = await server.run('update_wlan', {
      wlan_id: 'Harbour',
      updates: { name: 'Quay' },
    });
    expect(await callAsPerson(server, 'undo_change', { change_id, dry_run: true })).toMatchObject({
      summary: 'Undo: Rename the Wi-Fi network Harbour to Quay',
      steps: [{ sentence: 'Rename the Wi-Fi network Quay to Harbour' }],
    });
  });

  it('never reaches a model', async () => {
    const server = await start();
    const preview = await server.run('update_wlan', { ...MOVE, dry_run: true });
    const { change_id } = await server.run('update_wlan', MOVE);
    const replies = [
      preview,
      await server.run('list_changes', { change_id }),
      await server.run('list_changes'),
    ];
    expect(JSON.stringify(replies)).not.toMatch(/"(sentence|details|names|outcome|cells)"/);
  });

  it('names no other record to a reader who is denied a list', async () => {
    const server = await start();
    const { change_id } = await server.run('update_wlan', MOVE);
    const [full] = await callAsPerson(server, 'list_changes', { change_id });
    expect(sentencesOf(full)).toEqual([MOVED]);

    const [detail] = await callAsPerson(server, 'list_changes', { change_id }, 'blind');
    const [row] = await callAsPerson(server, 'list_changes', {}, 'blind');
    const hidden = 'Move the Wi-Fi network Harbour Guest from (name not shown) to (name not shown)';
    expect([detail.summary, row.summary, ...sentencesOf(detail)]).toEqual([hidden, hidden, hidden]);
  });

  it('is made for an entry that was stored without one', async () => {
    const server = await start();
    const { change_id } = await server.run('update_wlan', {
      wlan_id: 'Harbour',
      updates: { enabled: false },
    });
    const [{ steps, impact }] = await server.run('list_changes', { change_id });
    const plan = JSON.stringify({ steps, impact, undoable: true });
    await server.app.get(Store).db.updateTable('changes').set({ plan }).execute();
    const [shown] = await callAsPerson(server, 'list_changes', { change_id });
    expect(sentencesOf(shown)).toEqual(['Turn off the Wi-Fi network Harbour']);
  });
});

describe('a record that no module has words for', () => {
  const step = {
    action: 'update',
    type: 'outlet',
    name: 'Rack',
    id: '1',
    tool: 'set_outlet',
  } as const;
  const sources = { wording: {}, find: () => undefined, noun: 'UPS outlet' };

  it("reads from its description's noun and its fields' names", () => {
    const diff = {
      enabled: { before: true, after: false },
      shutdownDelay: { before: 5, after: 30 },
    };
    expect(wordsFor({ ...step, diff }, sources).sentence).toBe(
      'Turn off the UPS outlet Rack, and change its shutdown delay from 5 to 30',
    );
  });

  it('gets a sentence whatever its fields hold', () => {
    const field = fc.oneof(
      fc.constantFrom('constructor', 'toString', 'enabled', 'name'),
      fc.string(),
    );
    const value = fc.oneof(fc.jsonValue(), fc.constant({ toString: 1 }));
    const diffs = fc.dictionary(field, fc.record({ before: value, after: value }));
    const actions = fc.constantFrom('create', 'update', 'delete', 'command');
    fc.assert(
      fc.property(actions, diffs, (action, diff) => {
        expect(wordsFor({ ...step, action, diff }, sources).sentence).toContain('the UPS outlet ');
      }),
      { seed: 20 },
    );
  });
});
