import { randomBytes } from 'node:crypto';
import { fieldsIn, recordsIn } from '../../common/json.js';
import { route } from '../routes.js';
import type { Route, Row } from '../simulated-app.js';
import { published } from './integration-records.js';
import { snapshot } from './picture.js';
import { command, DONE, invalid, notFound, recordOf } from './records.js';
import type { ProtectState } from './state.js';

const QUALITIES = ['high', 'medium', 'low', 'package'];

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
    route('GET', '/cameras/:id/snapshot', command(state, 'cameras', snapshot)),
    route(
      'POST',
      '/cameras/:id/ptz/goto/:slot',
      steer((_slot, camera) => camera.activePatrolSlot),
    ),
    route(
      'POST',
      '/cameras/:id/ptz/patrol/start/:slot',
      steer((slot) => slot),
    ),
    route(
      'POST',
      '/cameras/:id/ptz/patrol/stop',
      steer(() => null),
    ),
    route(
      'POST',
      '/cameras/:id/disable-mic-permanently',
      command(state, 'cameras', (camera) =>
        published(Object.assign(camera, { isMicEnabled: false })),
      ),
    ),
    route('GET', '/cameras/:id/rtsps-stream', (request) =>
      addresses(recordOf(state.cameras, request), QUALITIES),
    ),
    route('POST', '/cameras/:id/rtsps-stream', (request) => {
      const camera = recordOf(state.cameras, request);
      const qualities = request.body.qualities as string[];
      if (qualities.includes('package') && !camera.hasPackageCamera) {
        throw invalid('The camera has no package lens');
      }
      for (const name of qualities) aliasesOf(camera)[name] ??= randomBytes(8).toString('hex');
      return addresses(camera, qualities);
    }),
    route('DELETE', '/cameras/:id/rtsps-stream', (request) => {
      const aliases = aliasesOf(recordOf(state.cameras, request));
      for (const name of request.query.getAll('qualities')) delete aliases[name];
      return DONE;
    }),
    route('POST', '/pos/cameras/:id/transactions', (request) => {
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
    route('PATCH', '/arm-profiles/settings', ({ body: { armProfileId } }) => {
      if (!state['arm-profiles'].some(({ id }) => id === armProfileId)) throw notFound();
      return setMode({ armProfileId });
    }),
    route('POST', '/arm-profiles/enable', () => setMode({ status: 'armed', armedAt: Date.now() })),
    route('POST', '/arm-profiles/disable', () => setMode({ status: 'disabled', armedAt: null })),
    route('POST', '/alarm-manager/webhook/:id', () => DONE),
    route(
      'POST',
      '/sirens/:id/play',
      command(state, 'sirens', (siren, { body }) =>
        sound(Number(body.duration ?? 5) * 1000, siren),
      ),
    ),
    route(
      'POST',
      '/sirens/:id/stop',
      command(state, 'sirens', (siren) => sound(null, siren)),
    ),
    route('POST', '/sirens/:id/test-sound', command(state, 'sirens')),
    route('POST', '/speakers/:id/test-sound', command(state, 'speakers')),
    route('POST', '/alarm-hubs/:id/outputs/:output/trigger', command(state, 'alarm-hubs')),
    route(
      'POST',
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
