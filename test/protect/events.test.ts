import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startSimulator } from '../../src/simulator/index.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { KEY_ONLY } from '../support/server.js';
import { useProtect } from './server.js';

const PATIENT = { timeout: 20_000 };
const listening = (server: TestServer) =>
  vi.waitFor(() => expect(server.simulator.state.protect.listeners()).toBe(1), PATIENT);

/** Nothing shows when a call has begun to wait, so things keep happening until it returns. */
async function whileRepeating<T>(call: Promise<T>, happen: () => void) {
  const timer = setInterval(happen, 25);
  return call.finally(() => clearInterval(timer));
}

describe("the console's own history", () => {
  const protect = useProtect();
  const { run, error, camera } = protect;

  it('lists motion in the window, latest first, as a bare array', async () => {
    const events = await run('list_motion_events', { camera_id: 'Driveway', hours_back: 12 });
    const since = Date.now() - 12 * 3_600_000;
    const expected = protect.state.events.filter(
      (event: any) =>
        event.type === 'motion' && event.camera === camera('Driveway').id && event.start > since,
    );
    expect(events.map(({ id }: any) => id)).toEqual(expected.map(({ id }) => id).reverse());
    expect(events[0]).toMatchObject({
      cameraName: 'Driveway',
      time: expect.stringMatching(/\+00:00$/),
    });
  });

  it('finds detections by object and by label, with their picture and track', async () => {
    const parcels = await run('list_smart_detections', { detection_type: 'package', limit: 2 });
    expect(parcels.result).toMatchObject([
      { smartDetectTypes: ['package'] },
      { smartDetectTypes: ['package'] },
    ]);
    expect(await run('list_detection_labels')).toContainEqual(
      expect.objectContaining({ value: 'color:white' }),
    );

    const [van] = await run('search_detections', {
      labels: ['color:white'],
      camera_id: 'Driveway',
    });
    const event = await run('get_camera_event', { event_id: van.id });
    expect(event.metadata.detectedThumbnails[0].attributes.color.val).toBe('white');
    expect(event.objects).toMatchObject([{ objectType: 'vehicle' }]);
    expect(await run('get_event_thumbnail', { event_id: event.thumbnail })).toBeInstanceOf(Buffer);
  });

  it('lists the stored span and its clips, and nothing for a camera that stopped earlier', async () => {
    const [span, ...clips] = await run('list_recordings', { camera_id: 'Driveway', hours_back: 6 });
    expect(span.type).toBe('span');
    expect(clips).not.toHaveLength(0);
    for (const clip of clips) expect(clip.start).toBeGreaterThanOrEqual(span.start);
    expect(await run('list_recordings', { camera_id: 'Workshop' })).toEqual([]);
  });

  it('explains a missing thumbnail, a misspelt type and a failed read', async () => {
    const { id } = protect.state.raise();
    expect(await error('get_event_thumbnail', { event_id: id })).toContain('when it ends');
    expect(await error('list_camera_events', { types: ['rings'] })).toContain("mean 'ring'");
    protect.server.simulator.faults.add({ path: '/api/events', status: 500 });
    expect(await error('list_motion_events')).toContain('500');
  });

  it("pages past a busy camera's events, and says when it had to stop", async () => {
    const args = { camera_id: 'Back Yard', limit: 1 };
    for (let count = 0; count < 350; count++) protect.state.raise();
    expect((await run('list_motion_events', args)).result).toMatchObject([
      { cameraName: 'Back Yard' },
    ]);

    const start = Date.now();
    protect.state.events.push(
      ...Array.from({ length: 10_000 }, (_, id) => ({ id, type: 'motion', start })),
    );
    expect(await run('list_motion_events', args)).toMatchObject({ result: [], complete: false });
  });
});

describe.each([
  ['the published socket', KEY_ONLY],
  ['the internal socket', {}],
])('waiting on %s', (_, env) => {
  const protect = useProtect({ env });

  it('returns the event that an update makes match, and passes over others', async () => {
    await listening(protect.server);
    const args = { camera_id: 'Driveway', detection_type: 'vehicle' };
    const reply = await whileRepeating(protect.run('wait_for_camera_event', args), () => {
      const { state } = protect;
      state.raise({ type: 'smartDetectZone', smartDetectTypes: ['vehicle'] });
      const seen = { type: 'smartDetectZone', smartDetectTypes: ['person'] };
      const { id } = state.raise({ ...seen, camera: protect.camera('Driveway').id });
      state.amend(id, { smartDetectTypes: ['person', 'vehicle'] });
    });
    expect(reply).toMatchObject({
      timed_out: false,
      event: {
        type: 'smartDetectZone',
        cameraName: 'Driveway',
        smartDetectTypes: ['person', 'vehicle'],
      },
    });
  });

  it('times out, since the end of an earlier event is not a new one', async () => {
    const { id } = protect.state.raise({ type: 'ring' });
    await protect.run('list_camera_events');
    const call = protect.run('wait_for_camera_event', { types: ['ring'], timeout_seconds: 1 });
    const reply = await whileRepeating(call, () => protect.state.amend(id, { end: Date.now() }));
    expect(reply).toMatchObject({ timed_out: true, event: null, covered: { complete: true } });
  });

  it('stops when the caller goes away', async () => {
    const { url, tokens, simulator } = protect.server;
    const waits = async () =>
      (await protect.server.auditEntries()).filter(({ args }) => args?.timeout_seconds === 300);
    const asked = simulator.requests.length;
    const caller = new AbortController();
    const call = fetch(`${url}/tools/wait_for_camera_event`, {
      method: 'POST',
      headers: { authorization: `Bearer ${tokens.admin}`, 'content-type': 'application/json' },
      body: JSON.stringify({ timeout_seconds: 300 }),
      signal: caller.signal,
    });
    await vi.waitFor(() => expect(simulator.requests.length).toBeGreaterThan(asked), PATIENT);
    caller.abort();
    await expect(call).rejects.toThrow('aborted');
    await vi.waitFor(
      async () => expect(await waits()).toMatchObject([{ success: false }]),
      PATIENT,
    );
  });
});

describe('recent events with a key alone', () => {
  const protect = useProtect({ env: KEY_ONLY });
  const recent = () => protect.run('list_motion_events');

  it('holds what was heard since start-up, merged, and says that it is not the whole day', async () => {
    await listening(protect.server);
    const { id, start } = protect.state.raise();
    protect.state.amend(id, { end: Number(start) + 5 });
    await vi.waitFor(async () => {
      expect(await recent()).toMatchObject({
        result: [{ id, end: Number(start) + 5, cameraName: 'Front Doorbell' }],
        complete: false,
        covered: { gaps: [] },
        note: expect.stringContaining('UNIFI_OS_USERNAME'),
      });
    }, PATIENT);
  });

  it('states the gap when the socket drops, goes on working meanwhile, and reconnects', async () => {
    const mend = protect.server.simulator.faults.add({ path: '/subscribe/events', status: 503 });
    await protect.run('list_cameras');
    const dropped = Date.now();
    protect.state.dropSockets();
    await vi.waitFor(async () => expect((await recent()).covered.gaps).toHaveLength(1), PATIENT);
    const missed = protect.state.raise();
    expect(await protect.error('wait_for_camera_event', { timeout_seconds: 1 })).toContain(
      'not connected',
    );
    expect(await protect.run('list_wlans')).not.toHaveLength(0);

    mend();
    await listening(protect.server);
    const { event } = await whileRepeating(protect.run('wait_for_camera_event'), () =>
      protect.state.raise(),
    );
    const { result, covered } = await recent();
    expect(result.map(({ id }: any) => id)).toContain(event.id);
    expect(covered.gaps).toHaveLength(1);
    // From the last sign of life, since nobody can tell when a socket really died.
    expect(Date.parse(covered.gaps[0].from)).toBeLessThan(dropped);
    expect(Date.parse(covered.gaps[0].to)).toBeGreaterThanOrEqual(Number(missed.start));
  });
});

describe('the life of the socket', () => {
  it('is one for all the sites of a console, and ends with the server, releasing waiters', async () => {
    const server = await startTestServer({ env: { UNIFI_SITE: '*' }, simulator: { sites: 3 } });
    const sites = (await server.run('list_controllers')).map(({ name }: any) => name);
    expect(sites).toHaveLength(3);
    const wait = (controller: string, timeout_seconds: number) =>
      server.call('wait_for_camera_event', { controller, timeout_seconds });
    const waiting = wait(sites[0], 300);
    await Promise.all(sites.map((site: string) => wait(site, 1)));
    expect(
      server.simulator.requests.filter(({ path }) => path.endsWith('/ws/updates')),
    ).toHaveLength(1);

    await server.close();
    expect((await waiting).body.error).toContain('shutting down');
  });

  it('begins once a console that was down at start-up is back, and serves the sites found then', async () => {
    const simulator = await startSimulator({ sites: ['branch'] });
    onTestFinished(() => simulator.close());
    await simulator.faults.gone();
    const server = await startTestServer({
      env: { ...simulator.env, ...KEY_ONLY, UNIFI_SITE: '*' },
    });
    onTestFinished(() => server.close());
    await simulator.faults.back();
    await vi.waitFor(() => expect(simulator.state.protect.listeners()).toBe(1), PATIENT);
    const { id } = simulator.state.protect.raise();
    await vi.waitFor(async () => {
      const { result } = await server.run('list_motion_events', { controller: 'default/branch' });
      expect(result).toMatchObject([{ id }]);
    }, PATIENT);
  });

  it('brings a motion event by itself from the embedded simulator', async () => {
    const real = setInterval;
    const hurried = vi
      .spyOn(globalThis, 'setInterval')
      .mockImplementation((work, ms = 0) => real(work, ms / 10));
    onTestFinished(() => hurried.mockRestore());
    const server = await startTestServer({ env: { STUB_MODE: 'true' } });
    const reply = await server.run('wait_for_camera_event').finally(() => server.close());
    expect(reply.event).toMatchObject({ type: 'motion', cameraName: 'Front Doorbell' });
  });
});
