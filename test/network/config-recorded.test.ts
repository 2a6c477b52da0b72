import { readdirSync } from 'node:fs';
import { mapValues } from 'es-toolkit';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { STANDARD_LISTS } from '../../src/modules/network/core/api/standard-lists.js';
import { startTestServer } from '../../src/testing/index.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { startRecordedConsole } from '../support/recorded-console.js';
import { readReference, referencePath, withoutReference } from '../support/reference.js';
import { KEY_ONLY } from '../support/server.js';
import { configTools } from './config-support.js';
import { clearHistory, historyOf } from './history-helpers.js';

const CLASSIC = '/proxy/network/api/s/default';
const V2 = '/proxy/network/v2/api/site/default';
const CONFIGURATION =
  /^(rest-|list-wlanconf|stat-device|stat-sysinfo|v2-(?!system|aggregated|network))/;

const files = (
  withoutReference ? [] : readdirSync(referencePath('unifi', 'recorded', 'network'))
).filter((file) => CONFIGURATION.test(file));
const sourceOf = (file: string) => file.split('.')[1]!;
const recording = (file: string) => readReference('unifi', 'recorded', 'network', file);

function pathOf(file: string) {
  const [, api, rest] = /^(\w+)-([^.]+)/.exec(file.replace(/^list/, 'rest'))!;
  return api === 'v2'
    ? `${V2}/${rest!.replace('firewall-zone', 'firewall/zone')}`
    : `${CLASSIC}/${api}/${rest}`;
}

/** A copy in which each number under a key of this pattern is one more. */
function counted(value: unknown, keys: RegExp): unknown {
  if (typeof value === 'number') return value + 1;
  if (Array.isArray(value)) return value.map((item) => counted(item, keys));
  if (typeof value !== 'object' || value === null) return value;
  return mapValues(value as Record<string, unknown>, (item, key) =>
    keys.test(key) ? counted(item, keys) : item,
  );
}

describe.skipIf(withoutReference)('the export of a recorded site', () => {
  let recorded, server;
  beforeAll(async () => {
    recorded = await startRecordedConsole();
    const env = { ...KEY_ONLY, UNIFI_HOST: recorded.host, UNIFI_PORT: String(recorded.port) };
    server = await startTestServer({ env });
  });
  afterAll(() => Promise.all([server.close(), recorded.close()]));

  // Only these recorded a list that others recorded too, so the rest are in each case.
  const rivals = files.filter((file) =>
    files.some((other) => other !== file && pathOf(other) === pathOf(file)),
  );
  it.each([...new Set(rivals.map(sourceOf))])(
    'changes nothing, with the lists of %s',
    async (source) => {
      const { replies } = recorded;
      for (const path of STANDARD_LISTS.keys()) {
        replies
          .set(`${CLASSIC}/${path}`, { body: { data: [] } })
          .set(`${V2}/${path}`, { body: [] });
      }
      const own = files.filter((file) => sourceOf(file) === source);
      for (const file of [...files, ...own]) replies.set(pathOf(file), { body: recording(file) });
      for (const record of recording('get-setting.abl030.json').data) {
        replies.set(`${CLASSIC}/rest/setting/${record.key}`, { body: { data: [record] } });
      }
      if (own.some((file) => file.includes('firewallrule')))
        replies.set(`${V2}/firewall/zone`, { body: [] });
      server.app.get(ConsoleRegistry).refresh('default');

      const { exported, plan } = configTools(server);
      const text = await exported();
      expect(text).toContain('purpose: corporate');
      expect(text).not.toMatch(/PLACEHOLDER-(?!ssid)/);
      for (const prune of [false, true]) {
        expect(await plan(text, { prune })).toMatchObject({ in_sync: true, steps: [] });
      }

      // A note is as the one before once each measurement of a device or a policy has moved.
      await clearHistory(server);
      await historyOf(server);
      for (const [path, { body }] of replies) {
        const moving = path.endsWith('stat/device')
          ? /^(?!port_overrides|port_idx)/
          : /^(data|hits|last_hit)$/;
        replies.set(path, { body: counted(body, moving) });
      }
      const noted = await server.run('list_config_history');
      expect(noted.history).toEqual([]);
      expect(noted).not.toHaveProperty('note');
    },
  );
});
