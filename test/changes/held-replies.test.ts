import { afterEach, describe, expect, it, vi } from 'vitest';
import { AuditLog } from '../../src/audit/audit-log.js';
import { sendInTurn } from '../../src/changes/apply/send-in-turn.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { useUncachedServer } from '../support/server.js';
import { calls } from './set-calls.js';

describe('the replies that a change holds', () => {
  const server = useUncachedServer();
  afterEach(() => void vi.restoreAllMocks());
  const rows = (table) => server.simulator.state.network.site.rows(table);

  it('are not sent back by a create once they are old', async () => {
    const ips = rows('setting').find(({ key }) => key === 'ips');
    const addresses = () => rows('setting').find(({ key }) => key === 'ips').honeypot;
    const [{ network_id }] = ips.honeypot;
    // Between the plan and its write, three seconds pass and somebody adds a honeypot.
    vi.spyOn(server.app.get(AuditLog), 'assertWritable').mockImplementation(async () => {
      ips.honeypot = [...ips.honeypot, { network_id, ip_address: '192.168.1.97', version: 'v4' }];
      vi.restoreAllMocks();
      const now = performance.now.bind(performance);
      vi.spyOn(performance, 'now').mockImplementation(() => now() + 3_000);
    });
    await server.run('create_honeypot', { network_id, ip: '192.168.1.98' });
    expect(addresses().map(({ ip_address }) => ip_address)).toEqual([
      '192.168.1.99',
      '192.168.1.97',
      '192.168.1.98',
    ]);
  });

  describe('do not pass a failed read on', () => {
    /** Renames two client groups, and fails some reads after the first write. */
    const renameBoth = async (names: string[], fault: object) => {
      const members = ['02:00:00:00:00:01'];
      for (const name of names) await server.run('create_client_group', { name, members });
      const writer = server.app.get(ConsoleRegistry).writer('default');
      const send = writer.send.bind(writer);
      vi.spyOn(writer, 'send').mockImplementationOnce((...request) =>
        send(...request).finally(() =>
          server.simulator.faults.add({ write: false, status: 400, ...fault }),
        ),
      );
      const renames = names.map((id): [string, object] => [
        'update_client_group',
        { id, name: `${id}2` },
      ]);
      const { body } = await server.call('apply_changes', calls(...renames));
      return { body, now: (await server.run('list_client_groups')).map(({ name }) => name) };
    };

    it('from a read-back to the next step', async () => {
      const { now } = await renameBoth(['A', 'B'], { times: 1 });
      expect(now).toEqual(expect.arrayContaining(['A2', 'B2']));
    });

    it('from a step to the roll-back', async () => {
      const { body, now } = await renameBoth(['C', 'D'], { times: 2 });
      expect(body.error).toMatch(/Step 2 .* The steps that had landed were reversed/);
      expect(now).toEqual(expect.arrayContaining(['C', 'D']));
    });
  });
});

it.for([
  ['update', 2],
  ['create', 2],
  ['delete', 2],
  ['command', 1],
] as const)(
  'after a long wait for its turn, a %s has been prepared %i times',
  async ([action, tries]) => {
    const waits = [3_000, 0];
    const unifi: any = { send: async (_app, _path, { beforeSend }) => beforeSend(waits.shift()) };
    const write = vi.fn((writer) => writer.send('network', '/', { method: 'POST' }));
    await sendInTurn({ action } as any, { unifi, lockLost: new AbortController().signal }, write);
    expect(write).toHaveBeenCalledTimes(tries);
  },
);
