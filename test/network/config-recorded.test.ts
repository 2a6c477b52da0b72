import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { STANDARD_LISTS } from '../../src/modules/network/core/api/standard-lists.js';
import { startTestServer } from '../../src/testing/index.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { startRecordedConsole } from '../support/recorded-console.js';
import { readReference, referencePath, withoutReference } from '../support/reference.js';
import { KEY_ONLY } from '../support/server.js';
import { configTools } from './config-support.js';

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
    },
  );
});
