import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { makeCertificate } from '../../src/simulator/index.js';
import {
  connect,
  connected,
  failureOf,
  GROUPS,
  NETWORKS,
  NEW_GROUP,
  simulate,
  tempFolder,
} from './harness.js';

const DOORS = '/api/v1/developer/doors';

function pinFile(pem: string): string {
  const path = join(tempFolder(), 'pin.pem');
  writeFileSync(path, pem);
  return path;
}

describe('certificates', () => {
  it('are pinned on first use for other processes too, and a new one gets no request', async () => {
    const simulator = await simulate();
    const folder = tempFolder();
    const first = (await connect(simulator.env, folder)).reader('default');
    await Promise.all([first.get('network', NETWORKS), first.get('access', DOORS)]);
    await simulator.replaceCertificate();
    const before = simulator.requests.length;

    const second = (await connect(simulator.env, folder)).writer('default');
    const { message, failure } = await failureOf(second.send('network', GROUPS, NEW_GROUP));
    expect(message).toContain(`mcp-unifi pin-cert 127.0.0.1 --port ${simulator.port}`);
    expect(failure.mayHaveLanded).toBe(false);
    await expect(second.get('access', DOORS)).rejects.toThrow(`--port ${simulator.accessPort}`);

    const disconnected = vi.fn();
    const stop = second.follow('access', '/api/v1/developer/devices/notifications', {
      disconnected,
      connected() {},
      message() {},
    });
    await vi.waitFor(
      () => expect(disconnected.mock.lastCall?.[0]).toContain('has changed'),
      10_000,
    );
    stop();
    expect(simulator.requests).toHaveLength(before);
  });

  it('must match a configured pin', async () => {
    const simulator = await simulate();
    const read = async (pem: string) =>
      (await connect({ ...simulator.env, UNIFI_PINNED_CERT: pinFile(pem) }))
        .reader('default')
        .get('network', NETWORKS);
    await expect(read((await makeCertificate()).cert)).rejects.toThrow(/configured pin.*--out/);
    expect(simulator.requests).toEqual([]);
    expect(await read(simulator.certificate)).toHaveProperty('data');
  });

  it('are not pinned on first use under UNIFI_VERIFY_SSL=true', async () => {
    const { unifi, simulator } = await connected({ UNIFI_VERIFY_SSL: 'true' });
    await expect(unifi.get('network', NETWORKS)).rejects.toThrow('trusted CA');
    expect(simulator.requests).toEqual([]);
  });

  it('may change under UNIFI_VERIFY_SSL=false', async () => {
    const { registry, unifi, simulator } = await connected({ UNIFI_VERIFY_SSL: 'false' });
    await unifi.get('network', NETWORKS);
    await simulator.replaceCertificate();
    expect(await registry.describe('default')).toMatchObject({
      certificate: { trust: 'unchecked' },
    });
  });
});
