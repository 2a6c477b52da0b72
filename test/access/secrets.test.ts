import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { leaksIn } from '../support/secrets.js';
import { useUncachedServer } from '../support/server.js';
import { accessOf, readEverything, writeCases, WRITES } from './support.js';

describe('PINs and card numbers', () => {
  const server = useUncachedServer({ env: WRITES });
  let secrets: string[];
  const leakedIn = (shown: unknown) => leaksIn(shown, secrets);

  beforeAll(() => {
    const { cards, passes, users, visitors, log, webhooks } = accessOf(server);
    cards[0]!.alias = 'Blue fob 04:A1:B2:C3';
    cards[2]!.display_id = cards[2]!.note = 'serial-731003';
    secrets = [
      '04:A1:B2:C3',
      'serial-731003',
      ...cards.map(({ token }) => token),
      ...passes.map(({ card_id }) => String(card_id)),
      ...[...users, ...visitors].flatMap(({ pin_code }) => pin_code?.token ?? []),
      ...log.map((hit: any) => hit._source.authentication.issuer),
      ...webhooks.flatMap(({ secret, endpoint }) => [
        String(secret),
        new URL(String(endpoint)).pathname,
      ]),
    ];
  });

  it('are in no result, and cannot be searched for', async () => {
    expect(leakedIn(await readEverything(server))).toEqual([]);
    const search = accessOf(server).cards[0]!.token.slice(0, 10);
    for (const tool of ['list_credentials', 'list_access_users', 'list_access_events']) {
      expect(await server.run(tool, { search })).toEqual([]);
    }
  });

  it('are not in an error, even if Access quotes them', async () => {
    const body = {
      code: 'CODE_PARAMS_INVALID',
      msg: `bad card ${accessOf(server).cards[1]!.token}`,
    };
    server.simulator.faults.add({ write: true, times: 1, status: 400, body });
    const { token } = (
      await server.call('revoke_credential', { credential_id: "Jonas Lindqvist's card" })
    ).body;
    const reply = await server.call('confirm_destructive_action', { token });
    expect(reply.body.error).toContain('bad card');
    expect(leakedIn(reply.body)).toEqual([]);
  });

  it('are in no preview, change, URL, audit entry or stored file', async () => {
    const shown: unknown[] = [];
    for (const { tool, args } of writeCases.filter((each) => typeof each.args === 'object')) {
      shown.push(
        await server.call(tool, { ...(args as object), dry_run: true }),
        await server.call(tool, args),
      );
      const result = await server.run(tool, args);
      shown.push(result, await server.run('list_changes', { change_id: result.change_id }));
      shown.push(await server.run('undo_change', { change_id: result.change_id }).catch(String));
    }
    const urls = server.simulator.requests.map(({ path, query }) => path + query);
    const files = readdirSync(server.dataDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
    expect(files.join()).toContain('revoke_credential');
    expect(leakedIn([shown, urls, files])).toEqual([]);
  });
});
