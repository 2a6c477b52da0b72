import { omit } from 'es-toolkit/object';
import { fieldsIn } from '../../common/json.js';
import { route } from '../routes.js';
import { Answer, type Route, type Row, type SimulatedRequest } from '../simulated-app.js';
import { applyPatch, DONE, invalid, recordOf } from './records.js';
import { armProfile } from './seed.js';
import { type CollectionName, idOf, type ProtectState, VERSION } from './state.js';

const INTERNAL_ONLY = [
  'marketName',
  'host',
  'isConnected',
  'isPairedWithAiPort',
  'useGlobal',
  'lightOnSettings',
  'recordingSettings',
  'motionZones',
  'privacyZones',
  'version',
  'timezone',
  'isRecordingDisabled',
  'recordingRetentionDurationMs',
  'storageStats',
  'systemInfo',
];

/** What a PATCH may hold besides `name`. */
const SETTINGS = {
  cameras: 'osdSettings ledSettings lcdMessage micVolume videoMode hdrType smartDetectSettings',
  lights: 'isLightForceEnabled lightModeSettings lightDeviceSettings',
  sensors:
    'lightSettings humiditySettings temperatureSettings motionSettings glassBreakSettings ' +
    'alarmSettings scheduleMode armProfileIds hasCustomSensitivityWhenArmed',
  chimes: 'cameraIds ringSettings',
  viewers: 'liveview',
  sirens: 'volume ledSettings',
  relays: 'ledSettings',
  speakers: 'volume micVolume isMicEnabled',
  bridges: '',
  fobs: '',
  'link-stations': '',
  'alarm-hubs': '',
  liveviews: 'id modelKey isDefault isGlobal owner layout slots',
  'arm-profiles': 'automations schedules recordEverything activationDelay',
} satisfies Partial<Record<CollectionName, string>>;

type Settable = keyof typeof SETTINGS;

export function published(record: Row): Row {
  const shown: Row = omit(record, INTERNAL_ONLY);
  if (record.modelKey !== 'camera') return shown;
  const featureFlags = omit(fieldsIn(record.featureFlags), ['isDoorbell', 'isPtz']);
  return { ...omit(shown, ['stats']), featureFlags };
}

/** Reading, creating, changing and deleting, as in Ubiquiti's document. */
export function recordRoutes(state: ProtectState): Route[] {
  const settable = Object.keys(SETTINGS) as Settable[];
  const readable = [...settable, 'users', 'ulp-users'] as const;
  let created = 0;
  const create = (name: Settable, request: SimulatedRequest, complete: (row: Row) => Row): Row => {
    const lacking = fieldsOf(name).find((field) => !(field in request.body));
    if (lacking) throw invalid(`must have required property '${lacking}'`);
    const record = complete({ ...checked(name, request), id: idOf(`created ${created++}`) });
    state[name].push(record);
    return record;
  };

  return [
    route('GET', '/meta/info', () => ({ applicationVersion: VERSION })),
    route('GET', '/nvrs', () => published(state.nvr)),
    route('GET', '/files/animations', () => [
      { name: 'wave.png', type: 'animations', originalName: 'wave.gif', path: '/data/wave.png' },
    ]),
    ...readable.map((name) => route('GET', `/${name}`, () => state[name].map(published))),
    ...readable
      .filter((name) => name !== 'arm-profiles')
      .map((name) =>
        route('GET', `/${name}/:id`, (request) => published(recordOf(state[name], request))),
      ),
    ...settable.map((name) =>
      route('PATCH', `/${name}/:id`, (request) =>
        published(applyPatch(recordOf(state[name], request), checked(name, request))),
      ),
    ),
    route('POST', '/liveviews', (request) => create('liveviews', request, (view) => view)),
    route(
      'POST',
      '/arm-profiles',
      (request) =>
        new Answer(
          201,
          create('arm-profiles', request, (row) => armProfile(row, Date.now())),
        ),
    ),
    route('DELETE', '/arm-profiles/:id', (request) => {
      const profiles = state['arm-profiles'];
      profiles.splice(profiles.indexOf(recordOf(profiles, request)), 1);
      return DONE;
    }),
  ];
}

function fieldsOf(name: Settable): string[] {
  return ['name', ...SETTINGS[name].split(' ').filter(Boolean)];
}

function checked(name: Settable, { body }: SimulatedRequest): Row {
  const extra = Object.keys(body).find((field) => !fieldsOf(name).includes(field));
  if (extra) throw invalid(`must NOT have additional property '${extra}'`);
  return body;
}
