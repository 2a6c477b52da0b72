import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readReference, referencePath, withoutReference } from '../support/reference.js';
import { CLASSIC, cookieOf, V2, wire } from './wire.js';

const keysIn = (value: any): string[] =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, item]) => [
        ...(Array.isArray(value) ? [] : [key]),
        ...keysIn(item),
      ])
    : [];

/** In no recording here, but in the source of other open UniFi clients. */
const FROM_OTHER_CLIENTS = [
  'community',
  'dhcpd_conflict_checking',
  'firewall_zone_id',
  'internet_access_enabled',
  'led_enabled',
  'link_down_count',
  'matching_target_type',
  'network_isolation_enabled',
  'source_interface',
];

/** Every word in the recordings, the field notes and the contract. */
function knownWords() {
  const recorded = readdirSync(referencePath('unifi/recorded/network')).map(
    (file) => `unifi/recorded/network/${file}`,
  );
  const files = [
    ...recorded,
    'unifi/field-notes-network.md',
    'compat/pitfalls.md',
    'compat/tools.json',
  ];
  return new Set(
    files.flatMap((file) =>
      readFileSync(referencePath(file), 'utf8')
        .replace(/port_\d+-/g, '')
        .match(/[\w-]+/g),
    ),
  );
}

describe.skipIf(withoutReference)('against recorded consoles', () => {
  it('uses only fields that are on record', async () => {
    const { send } = await wire();
    const known = knownWords();
    const classic = ['sta', 'device', 'health', 'sysinfo', 'anomalies', 'session']
      .map((name) => `stat/${name}`)
      .concat(
        [
          'networkconf',
          'wlanconf',
          'user',
          'portforward',
          'portconf',
          'routing',
          'firewallgroup',
          'dynamicdns',
          'setting',
        ].map((name) => `rest/${name}`),
      );
    const v2 = [
      'firewall-policies',
      'firewall/zone',
      'trafficrules',
      'trafficroutes',
      'content-filtering',
      'apgroups',
      'static-dns',
    ];
    const unknown = new Set<string>();
    for (const path of [
      ...classic.map((name) => `${CLASSIC}/${name}`),
      ...v2.map((name) => `${V2}/${name}`),
    ]) {
      const { status, body } = await send('GET', path);
      expect(status).toBe(200);
      for (const key of keysIn(body))
        if (!known.has(key.replace(/^port_\d+-/, ''))) unknown.add(key);
    }
    expect([...unknown].sort()).toEqual(FROM_OTHER_CLIENTS);
  });

  it('replays the recorded exchanges', async () => {
    const { send, simulator, site } = await wire({ profile: 9 });
    const exchanges = readReference('unifi/recorded/network/exchanges.thib3113.json');
    const ours = new Map([
      ['PLACEHOLDER-password-2', simulator.password],
      ['"ubnt"', `"${simulator.username}"`],
      ['6001f8a73fd98c05e9465f91', site.id],
      // Network 6 took rule indexes that 9 refuses.
      ['"4090"', '"24090"'],
    ]);
    const translate = (value: unknown) =>
      JSON.parse(
        [...ours].reduce(
          (text, [theirs, own]) => text.replaceAll(theirs, own),
          JSON.stringify(value),
        ),
      );
    site.rows('usergroup').length = 0;

    let session = {};
    for (const recorded of exchanges) {
      const { method, path, requestBody } = translate(recorded);
      const reply = await send(method, path, requestBody, session);
      if (reply.headers['set-cookie'])
        session = {
          cookie: cookieOf(reply.headers),
          'x-csrf-token': reply.headers['x-csrf-token'],
        };
      const created = method === 'POST' && recorded.responseBody.data?.[0];
      if (created) ours.set(created._id, reply.body.data[0]._id);

      // The web page, the owner and the version are the recorded console's own: only the status counts.
      const ownBody = recorded.status === 200 && /^\/$|login$|sysinfo$/.test(path);
      const body = ownBody ? reply.body : translate(recorded.responseBody);
      expect({ status: reply.status, body: reply.body }, `${method} ${path}`).toEqual({
        status: recorded.status,
        body,
      });
    }
    expect(exchanges).toHaveLength(21);
  });
});
