import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it } from 'vitest';
import { KEY_ONLY, LOGIN_ONLY } from '../support/server.js';
import { useProtect } from './server.js';

const driveway = { camera_id: 'Driveway' };

describe('with an API key alone', () => {
  const { run, error } = useProtect({ env: KEY_ONLY });

  it('reads cameras and pictures, and claims no setting that it cannot see', async () => {
    const [doorbell] = await run('list_cameras');
    expect(doorbell).toMatchObject({ isConnected: true, isDoorbell: true });
    expect(doorbell).not.toHaveProperty('privacyMask');
    expect((await run('get_snapshot', driveway)).subarray(0, 2)).toEqual(Buffer.of(0xff, 0xd8));
  });

  it.each([
    ['set_camera_recording_mode', { ...driveway, mode: 'never' }],
    ['set_camera_privacy_mode', { ...driveway, enabled: true, dry_run: true }],
    ['get_event_thumbnail', { event_id: 'abc' }],
    ['list_recordings', driveway],
    ['search_detections', { labels: ['color:black'] }],
  ])('%s names the login that it needs', async (tool, args) => {
    expect(await error(tool, args)).toContain('UNIFI_OS_USERNAME');
  });
});

describe('with a login alone', () => {
  const protect = useProtect({ env: LOGIN_ONLY });

  it('changes settings through the internal API', async () => {
    await protect.run('update_light', { device_id: 'Driveway Floodlight', force_on: true });
    expect(protect.state.lights[0]!.isLightOn).toBe(true);
    await protect.run('set_doorbell_message', { camera_id: 'Front Doorbell', text: 'Hello' });
    expect(protect.camera('Front Doorbell').lcdMessage).toMatchObject({
      text: 'Hello',
      resetAt: null,
    });
  });

  it('names the key for what only the published API has', async () => {
    expect(await protect.error('list_arm_profiles')).toContain('UNIFI_API_KEY');
    const { result, complete, note } = await protect.run('list_protect_devices');
    expect(result.map(({ kind }: any) => kind)).toContain('sensor');
    expect(complete).toBe(false);
    expect(note).toContain('siren (needs an API key)');
  });
});

describe('UNIFI_PROTECT_API=integration beside a login', () => {
  const protect = useProtect({ env: { UNIFI_PROTECT_API: 'integration' } });

  it('keeps off the internal API, and says that the setting is why', async () => {
    await protect.run('get_nvr');
    await protect.run('list_motion_events');
    expect(await protect.error('list_recordings', driveway)).toContain('UNIFI_PROTECT_API');
    const paths = protect.server.simulator.requests.map(({ path }) => path);
    expect(paths.filter((path) => /^\/proxy\/protect\/(api|ws)/.test(path))).toEqual([]);
  });
});

describe('UNIFI_PROTECT_API=internal with a key alone', () => {
  const { error } = useProtect({ env: { ...KEY_ONLY, UNIFI_PROTECT_API: 'internal' } });

  it('explains the refusal', async () => {
    expect(await error('list_cameras')).toMatch(/UNIFI_OS_USERNAME.*Unset UNIFI_PROTECT_API/);
  });
});

describe.each([
  ['a key', KEY_ONLY],
  ['a login', {}],
])('a console without Protect, given %s', (_, env) => {
  const protect = useProtect({ env, simulator: { apps: ['access'] } });

  it.each([
    'list_cameras',
    'list_motion_events',
    'list_protect_devices',
    'get_nvr',
    'wait_for_camera_event',
  ])('%s says so', async (tool) => {
    expect(await protect.error(tool)).toContain('Protect is not installed');
  });

  it('says so too when the console answers with its web page', async () => {
    protect.server.simulator.faults.add({ path: '/proxy/protect', html: true });
    expect(await protect.error('list_cameras')).toContain('Protect is not installed');
  });

  it('leaves the other modules working', async () => {
    expect(await protect.run('list_wlans')).not.toHaveLength(0);
    expect(await protect.run('list_doors')).not.toHaveLength(0);
  });
});

describe('a client that may only use Protect', () => {
  const protect = useProtect({ tokens: { viewer: 'protect' } });
  const OTHER_MODULES = /network|access|door(?!bell)/i;

  it('gets a picture as an image block, and no word of other modules in its tools', async () => {
    const { url, tokens } = protect.server;
    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${tokens.viewer}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
    const { tools } = await client.listTools();
    const { content } = await client.callTool({ name: 'get_snapshot', arguments: driveway });
    await client.close();

    expect(content).toContainEqual(
      expect.objectContaining({ type: 'image', mimeType: 'image/jpeg' }),
    );
    expect(tools.map(({ name }) => name)).toContain('wait_for_camera_event');
    expect(tools.filter((tool) => OTHER_MODULES.test(JSON.stringify(tool)))).toEqual([]);
  });

  it('is not shown the entries that other applications file among the events', async () => {
    const entry = protect.state.raise({ type: 'doorAccess', end: Date.now() });
    const as = { as: 'viewer' };
    const labels = [`camera:${String(entry.camera)}`];
    const lists = [
      await protect.server.run('list_camera_events', { fields: ['*'] }, as),
      await protect.server.run('search_detections', { labels }, as),
      await protect.server.run('list_protect_devices', { fields: ['*'] }, as),
      await protect.server.run('list_cameras', { fields: ['*'] }, as),
    ];
    for (const list of lists) expect(list).not.toHaveLength(0);
    expect(JSON.stringify(lists)).not.toMatch(OTHER_MODULES);
    for (const tool of ['get_camera_event', 'get_event_thumbnail']) {
      expect((await protect.server.call(tool, { event_id: entry.id }, as)).status).toBe(404);
    }
  });
});
