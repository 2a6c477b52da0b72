import { randomBytes } from 'node:crypto';
import { fieldsIn, recordsIn } from '../../common/json.js';
import type { Route, Row } from '../simulated-app.js';
import { published } from './integration-records.js';
import { snapshot } from './picture.js';
import { command, DONE, invalid, notFound, recordOf } from './records.js';
import type { ProtectState } from './state.js';

const QUALITIES = ['high', 'medium', 'low', 'package'];

const post = (path: string, handle: Route['handle']): Route => ({ method: 'POST', path, handle });

export function cameraRoutes(state: ProtectState): Route[] {
  const aliasesOf = (camera: Row): Record<string, string> =>
    (state.streams[String(camera.id)] ??= {});
  const addresses = (camera: Row, qualities: string[]): Row => {
    const address = (alias?: string): string | null =>
      alias ? `rtsps://192.168.1.1:7441/${alias}?enableSrtp` : null;
    return Object.fromEntries(qualities.map((name) => [name, address(aliasesOf(camera)[name])]));
  };
  const steer = (patrol: (slot: number, camera: Row) => unknown): Route['handle'] =>
    command(state, 'cameras', (camera, { params }) => {
      if (!fieldsIn(camera.featureFlags).isPtz) throw invalid('The camera cannot pan or tilt');
      camera.activePatrolSlot = patrol(Number(params.slot), camera);
    });

  return [
    { method: 'GET', path: '/cameras/:id/snapshot', handle: command(state, 'cameras', snapshot) },
    post(
      '/cameras/:id/ptz/goto/:slot',
      steer((_slot, camera) => camera.activePatrolSlot),
    ),
    post(
      '/cameras/:id/ptz/patrol/start/:slot',
      steer((slot) => slot),
    ),
    post(
      '/cameras/:id/ptz/patrol/stop',
      steer(() => null),
    ),
    post(
      '/cameras/:id/disable-mic-permanently',
      command(state, 'cameras', (camera) =>
        published(Object.assign(camera, { isMicEnabled: false })),
      ),
    ),
    {
      method: 'GET',
      path: '/cameras/:id/rtsps-stream',
      handle: (request) => addresses(recordOf(state.cameras, request), QUALITIES),
    },
    post('/cameras/:id/rtsps-stream', (request) => {
      const camera = recordOf(state.cameras, request);
      const qualities = request.body.qualities as string[];
      if (qualities.includes('package') && !camera.hasPackageCamera) {
        throw invalid('The camera has no package lens');
      }
      for (const name of qualities) aliasesOf(camera)[name] ??= randomBytes(8).toString('hex');
      return addresses(camera, qualities);
    }),
    {
      method: 'DELETE',
      path: '/cameras/:id/rtsps-stream',
      handle(request) {
        const aliases = aliasesOf(recordOf(state.cameras, request));
        for (const name of request.query.getAll('qualities')) delete aliases[name];
        return DONE;
      },
    },
    post('/pos/cameras/:id/transactions', (request) => {
      recordOf(state.cameras, request);
      return { created: true, eventId: randomBytes(12).toString('hex') };
    }),
  ];
}

export function alarmRoutes(state: ProtectState): Route[] {
  const setMode = (fields: Row): unknown => {
    Object.assign(fieldsIn(state.nvr.armMode), fields);
    return DONE;
  };
  const sound = (duration: number | null, siren: Row): void => {
    const isActive = duration !== null;
    siren.sirenStatus = { isActive, activatedAt: isActive ? Date.now() : null, duration };
    const silence = (): void => sound(null, siren);
    if (isActive) setTimeout(silence, duration).unref();
  };

  return [
    {
      method: 'PATCH',
      path: '/arm-profiles/settings',
      handle({ body: { armProfileId } }) {
        if (!state['arm-profiles'].some(({ id }) => id === armProfileId)) throw notFound();
        return setMode({ armProfileId });
      },
    },
    post('/arm-profiles/enable', () => setMode({ status: 'armed', armedAt: Date.now() })),
    post('/arm-profiles/disable', () => setMode({ status: 'disabled', armedAt: null })),
    post('/alarm-manager/webhook/:id', () => DONE),
    post(
      '/sirens/:id/play',
      command(state, 'sirens', (siren, { body }) =>
        sound(Number(body.duration ?? 5) * 1000, siren),
      ),
    ),
    post(
      '/sirens/:id/stop',
      command(state, 'sirens', (siren) => sound(null, siren)),
    ),
    post('/sirens/:id/test-sound', command(state, 'sirens')),
    post('/speakers/:id/test-sound', command(state, 'speakers')),
    post('/alarm-hubs/:id/outputs/:output/trigger', command(state, 'alarm-hubs')),
    post(
      '/relays/:id/outputs/:output/activate',
      command(state, 'relays', (relay, { params, body }) => {
        const output: Row | undefined = recordsIn(relay.outputs)[Number(params.output)];
        if (!output) throw notFound();
        const toggled = output.state === 'on' ? 'off' : 'on';
        // A pulse is over by the time anyone looks.
        output.state = body.pulseDuration ? 'off' : (body.state ?? toggled);
      }),
    ),
  ];
}
