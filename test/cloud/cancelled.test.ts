import { once } from 'node:events';
import { expect, it } from 'vitest';
import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { Dispatcher } from '../../src/tools/dispatch/dispatcher.js';
import { Cloud } from '../../src/unifi/cloud/cloud.js';
import { withWaitLimit } from '../../src/unifi/cloud/wait-limit.js';
import { Consoles } from '../../src/unifi/console.js';
import { within } from '../../src/common/async/deadline.js';
import { relayed, useCloudServer } from '../support/cloud.js';

const server = useCloudServer();

/** Has the cloud turn one request away, and runs `event` while that waits for its next turn. */
function whileWaiting(which: object, event: () => unknown) {
  server.cloud.faults.add({ times: 1, status: 429, headers: { 'retry-after': '20' }, ...which });
  const { clock } = server.app.get(Cloud);
  const sleep = clock.sleep.bind(clock);
  clock.sleep = async (...wait) => {
    clock.sleep = sleep;
    await event();
    return sleep(...wait);
  };
}

const call = (tool: string, args: object, abort = new AbortController()): Promise<any> =>
  server.app
    .get(Dispatcher)
    .call({ caller: LOCAL_OPERATOR, tool, args, view: { listing: 'full' }, abort });
const statusesOf = (part: string) =>
  relayed(server).flatMap(({ path, status }) => (path.includes(part) ? [status] : []));
const record = (host: string) => ({
  key: `${host}.example.com`,
  record_type: 'A',
  value: '192.168.1.9',
});
const hosts = async () =>
  JSON.stringify((await server.call('list_dns_records')).body).match(/(one|two)(?=\.example)/g);

it.for([
  ['read', 'list_port_forwards', {}],
  ['plan', 'delete_port_forward', { forward_id: 'NAS HTTPS', dry_run: true }],
] as const)('drops the waiting request of a cancelled %s', async ([, tool, args]) => {
  const abort = new AbortController();
  whileWaiting({ path: 'portforward' }, () => abort.abort());
  expect((await call(tool, args, abort)).value.error).toContain('the call was cancelled');
  expect(statusesOf('portforward')).toEqual([429]);
});

it('drops the waiting request of a call that has timed out', async () => {
  const [controller] = server.app.get(Consoles).names();
  const unifi = server.app.get(Consoles).reader(controller);
  const late = new AbortController();
  whileWaiting({ path: 'portforward' }, () => late.abort());
  let reading!: Promise<unknown>;
  await withWaitLimit({ isShared: true }, () => {
    reading = unifi.get('network', '/api/s/default/rest/portforward');
    return once(late.signal, 'abort');
  });
  await expect(reading).rejects.toThrow('was not sent');
  expect(statusesOf('portforward')).toEqual([429]);
});

it('still answers a call that shared the read', async () => {
  const abort = new AbortController();
  let other!: ReturnType<typeof server.call>;
  whileWaiting({ path: 'portforward' }, async () => {
    other = server.call('list_port_forwards');
    await within(100, () => undefined, other);
    abort.abort();
  });
  expect((await call('list_port_forwards', {}, abort)).failure).toBe('unavailable');
  expect(JSON.stringify((await other).body)).toContain('NAS HTTPS');
});

it.for([
  ['drops a change whose first write waits', 0, null, 'failed'],
  ['finishes a change that has written', 1, ['one', 'two'], 'applied'],
] as const)('%s', async ([, skip, made, status]) => {
  const abort = new AbortController();
  whileWaiting({ method: 'POST', path: 'dns', skip }, () => abort.abort());
  const changes = ['one', 'two'].map((host) => ({
    tool: 'create_dns_record',
    arguments: record(host),
  }));
  await call('apply_changes', { changes }, abort);
  expect(abort.signal.aborted).toBe(true);
  expect(await hosts()).toEqual(made);
  expect((await server.call('list_changes')).body[0].status).toBe(status);
});
