import { expect, it } from 'vitest';
import { Consoles } from '../../src/unifi/console.js';
import { countRoundTrips } from '../support/round-trips.js';
import { useUncachedServer } from '../support/server.js';

const server = useUncachedServer();

it('counts requests side by side as one round trip, and requests in turn as several', async () => {
  const unifi = server.app.get(Consoles).reader('default');
  const read = (list) => unifi.get('network', `/api/s/default/rest/${list}`);
  await read('user');
  const counted = await countRoundTrips(server.simulator, () =>
    Promise.all([read('user').then(() => read('account')), read('portconf'), read('wlanconf')]),
  );
  expect(counted).toMatchObject({ trips: 2, requests: 4 });
  expect(counted.rounds[1]).toEqual(['GET /proxy/network/api/s/default/rest/account']);
});
