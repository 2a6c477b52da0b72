import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { EventFeed } from '../../src/index.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { startRecordedConsole } from '../support/recorded-console.js';
import { readReference, referencePath, withoutReference } from '../support/reference.js';
import { KEY_ONLY } from '../support/server.js';

const INTERNAL = '/proxy/protect/api';
const PUBLISHED = '/proxy/protect/integration/v1';
const PATIENT = { timeout: 20_000 };
const ALL = { fields: ['*'], limit: 1000 };

const read = new Set<string>();
function recording(name: string) {
  read.add(`${name}.json`);
  return readReference('unifi', 'recorded', 'protect', `${name}.json`);
}

function useRecordedConsole(env: Record<string, string | undefined>) {
  let server: TestServer;
  let recorded: Awaited<ReturnType<typeof startRecordedConsole>>;
  const serve = (path: string, body: unknown) => recorded.replies.set(path, { body });
  beforeAll(async () => {
    recorded = await startRecordedConsole();
    serve('/', {});
    const headers = { 'set-cookie': 'TOKEN=recorded-session', 'x-csrf-token': 'recorded-csrf' };
    recorded.replies.set('/api/auth/login', { headers, body: {} });
    server = await startTestServer({
      env: {
        UNIFI_PORT: String(recorded.port),
        MCP_UNIFI_MODULES_ENABLED: 'protect',
        MCP_UNIFI_CACHE_TTL_MS: '0',
        ...env,
      },
    });
  });
  afterAll(() => Promise.all([server.close(), recorded.close()]));
  return {
    serve,
    /** The recordings' secrets are all placeholders, so none of those may show. */
    run: async (tool: string, args?: object) => {
      const result = await server.run(tool, args);
      expect(JSON.stringify(result)).not.toContain('PLACEHOLDER');
      return result;
    },
    send: async (messages: (Buffer | string)[]) => {
      await vi.waitFor(() => expect(recorded.sockets.size).toBe(1), PATIENT);
      for (const socket of recorded.sockets) for (const message of messages) socket.send(message);
    },
  };
}

describe.skipIf(withoutReference)('recordings of the internal API', () => {
  const { serve, run, send } = useRecordedConsole({ UNIFI_API_KEY: undefined });

  it('reads a camera', async () => {
    const camera = recording('camera.uiprotect');
    serve(`${INTERNAL}/cameras`, [camera]);
    expect(await run('get_camera', { camera_id: camera.id })).toMatchObject({
      model: 'G4 Doorbell Pro',
      isDoorbell: true,
      motionSettings: { sensitivity: 50 },
      privacyMask: { enabled: false },
    });
    const preview = await run('set_motion_sensitivity', {
      camera_id: camera.id,
      sensitivity: 7,
      dry_run: true,
    });
    expect(preview.would_update.patch).toEqual({
      motionZones: [{ ...camera.motionZones[0], sensitivity: 7 }],
    });
  });

  it('lists cameras and tells the doorbells', async () => {
    const cameras = recording('cameras.uiprotect');
    serve(`${INTERNAL}/cameras`, [...cameras, null]);
    expect(await run('list_cameras', ALL)).toHaveLength(cameras.length);
    const doorbells = cameras.filter(({ type }: any) => type.includes('Doorbell'));
    expect(await run('list_doorbell_messages')).toMatchObject(
      doorbells.map(({ id }: any) => ({ id })),
    );
  });

  it.each(['light', 'sensor', 'chime', 'viewer', 'bridge', 'ai_port'])(
    'reads the %s',
    async (kind) => {
      const name = kind.replace('_', '');
      const { id, state } = recording(`${name}.uiprotect`);
      serve(`${INTERNAL}/${name}s`, [recording(`${name}.uiprotect`)]);
      expect(await run('list_protect_devices', { kind })).toMatchObject([{ kind, id, state }]);
      expect(await run('get_protect_device', { kind, device_id: id })).toMatchObject({ id });
    },
  );

  it('reads the recorder, a live view and enrolled people', async () => {
    serve(`${INTERNAL}/bootstrap`, recording('bootstrap.uiprotect'));
    serve(`${INTERNAL}/liveviews`, [recording('liveview.uiprotect')]);
    serve(`${INTERNAL}/ulp-users`, recording('ulp-users.uiprotect'));
    serve(`${INTERNAL}/keyrings`, recording('keyrings.uiprotect'));
    const nvr = await run('get_nvr');
    expect(nvr).toMatchObject({
      type: 'UNVR-PRO',
      storageStats: { utilization: expect.any(Number) },
    });
    expect(nvr).not.toHaveProperty('locationSettings');
    expect(await run('list_live_views')).toMatchObject([
      { slots: recording('liveview.uiprotect').slots },
    ]);
    const people = await run('list_protect_users', { enrolled: true, ...ALL });
    expect(people.map(({ credentials }: any) => credentials.length)).toEqual([1, 0, 1]);
    expect(JSON.stringify(people)).not.toContain('registryId');
  });

  it('reads every event but sign-ins and adoptions', async () => {
    const events = recording('events.uiprotect');
    // The recorded console ignores the query, so each part is short enough to be a last page.
    for (let from = 0; from < events.length; from += 99) {
      const part = events.slice(from, from + 99);
      serve(`${INTERNAL}/events`, part);
      const expected = part.filter(({ type }: any) => !['access', 'deviceAdopted'].includes(type));
      const listed = await run('list_camera_events', ALL);
      expect(listed.map(({ id }: any) => id)).toEqual([
        ...new Set(expected.map(({ id }: any) => id)),
      ]);
    }
  });

  it('sums up a track', async () => {
    const event = recording('events.uiprotect').find(({ type }: any) => type === 'smartDetectZone');
    const track = recording('event-smart-detect-track.uiprotect');
    serve(`${INTERNAL}/events/${event.id}`, event);
    serve(`${INTERNAL}/events/${event.id}/smartDetectTrack`, track);
    const { objects } = await run('get_camera_event', { event_id: event.id });
    expect(objects).toHaveLength(new Set(track.payload.map(({ id }: any) => id)).size);
    expect(objects).toContainEqual(expect.objectContaining({ objectType: 'vehicle' }));
  });

  it('finds the ring among the packets of the socket', async () => {
    const packets = Object.values<any>(recording('ws-updates.uiprotect'));
    const ring = packets.find(({ data }) => data.type === 'ring');
    const raw = packets.map((packet) => Buffer.from(packet.raw, 'base64'));
    const listening = vi.spyOn(EventFeed.prototype, 'next');
    const waiting = run('wait_for_camera_event', { types: ['ring'], timeout_seconds: 20 });
    await vi.waitFor(() => expect(listening).toHaveBeenCalled(), PATIENT);
    listening.mockRestore();
    await send([Buffer.from('not a packet'), ...raw]);
    expect((await waiting).event).toMatchObject({ id: ring.action.id, start: ring.data.start });
  });
});

describe.skipIf(withoutReference)('recordings of the published API', () => {
  const { serve, run, send } = useRecordedConsole(KEY_ONLY);

  it('reads cameras that lack their model, without guessing at doorbells', async () => {
    const camera = recording('integration-camera.chris2ao');
    serve(`${PUBLISHED}/cameras`, [camera]);
    expect(await run('get_camera', { camera_id: 'g5 ptz' })).toMatchObject({
      isConnected: true,
      model: null,
    });
    serve(`${PUBLISHED}/cameras`, [{ ...camera, featureFlags: { hasSpeaker: true } }]);
    expect(await run('list_doorbell_messages')).toMatchObject({ result: [], complete: false });

    const cameras = recording('integration-cameras.chris2ao');
    serve(`${PUBLISHED}/cameras`, cameras);
    expect(await run('list_cameras', ALL)).toMatchObject(cameras);
  });

  it('reads live views and a recorder without an alarm', async () => {
    serve(`${PUBLISHED}/liveviews`, recording('integration-liveviews.chris2ao'));
    serve(`${PUBLISHED}/nvrs`, recording('integration-nvrs.chris2ao'));
    serve(`${PUBLISHED}/meta/info`, { applicationVersion: '7.0.104' });
    expect(await run('list_live_views')).toMatchObject([{ name: 'Default', layout: 3 }]);
    expect(await run('get_nvr')).toMatchObject({ name: 'UDM Pro', version: '7.0.104' });
  });

  it("merges the socket's messages", async () => {
    const messages = recording('integration-ws-events.uiprotect');
    // Moved into the last hour, since the list reaches back no further than 30 days.
    const shift = Date.now() - 1_800_000 - messages[0].item.start;
    for (const { item } of messages) if (item.start) item.start += shift;
    await send(['{', ...messages.map((message: unknown) => JSON.stringify(message))]);
    await vi.waitFor(async () => {
      const { result } = await run('list_camera_events', ALL);
      expect(result).toHaveLength(new Set(messages.map(({ item }: any) => item.id)).size);
      const merged = {
        id: messages[0].item.id,
        smartDetectTypes: ['person', 'vehicle'],
        end: 1735690010000,
      };
      expect(result).toContainEqual(expect.objectContaining(merged));
    }, PATIENT);
  });

  it('has, with the suite above, read every recording', () => {
    expect([...read].sort()).toEqual(
      readdirSync(referencePath('unifi', 'recorded', 'protect')).sort(),
    );
  });
});
