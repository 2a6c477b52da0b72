import {
  ConsoleError,
  type ConsoleReader,
  type Fields,
  fieldsIn,
  recordsIn,
} from '../../../index.js';
import type { SiteApi } from '../core/index.js';

/** The status route can hang while the application is in a crash loop. */
const PROBE_TIMEOUT_MS = 5000;

const STATES = {
  healthy: ['running', 'The Network application answers and accepts the credential.', 'None.'],
  network_app_starting: [
    'starting',
    'The Network application is starting or busy. Routing carries on.',
    'Wait a few minutes and ask again.',
  ],
  network_app_down: [
    'down',
    'The console answers, but its Network application does not. Routing carries on.',
    "Restart Network from the console's own pages.",
  ],
  credentials_invalid: [
    'unknown',
    'The console refuses the credential.',
    'Check UNIFI_API_KEY, or UNIFI_OS_USERNAME and UNIFI_OS_PASSWORD.',
  ],
  console_unreachable: [
    'unknown',
    'No connection to the console could be made.',
    "Check its power, UNIFI_HOST, UNIFI_PORT and the certificate; 'checks' has the cause.",
  ],
  unknown: ['unknown', 'The console answers, but not as expected.', "Read the errors in 'checks'."],
} as const;

interface Probe {
  readonly path: string;
  /** Null when no reply came. */
  readonly status: number | null;
  readonly body?: Fields;
  readonly failure?: ConsoleError;
}

export async function consoleHealth(site: SiteApi): Promise<Fields> {
  const { unifi } = site;
  const probes = await Promise.all([
    probe('/api/system', systemOf(unifi)),
    probe('/status', unifi.get('network', '/status', { timeoutMs: PROBE_TIMEOUT_MS })),
    probe('stat/sysinfo', site.read('classic', 'stat/sysinfo')),
  ]);
  const [system, , sysinfo] = probes;
  const state = stateOf(...probes);
  const [network_app, summary, usualStep] = STATES[state];
  // The cloud's errors say what to do, and the settings of a direct connection do not apply.
  const isUsual = !unifi.controller.viaCloud || state.startsWith('network_app');
  const next_step = (isUsual ? undefined : sysinfo.failure?.message) ?? usualStep;
  return {
    state,
    unifi_os: system.body ? 'up' : state === 'console_unreachable' ? 'unreachable' : 'unknown',
    network_app,
    summary,
    next_step,
    checks: probes.map(({ path, status, failure }) => ({ path, status, error: failure?.message })),
    network_app_version: recordsIn(sysinfo.body?.data)[0]?.version ?? null,
  };
}

export function systemOf(unifi: ConsoleReader): Promise<unknown> {
  return unifi.get('os', '/api/system', { credential: 'none', timeoutMs: PROBE_TIMEOUT_MS });
}

async function probe(path: string, read: Promise<unknown>): Promise<Probe> {
  try {
    const body = await read;
    return { path, status: 200, body: fieldsIn(body) };
  } catch (failure) {
    if (!(failure instanceof ConsoleError)) throw failure;
    return { path, status: failure.failure.status ?? null, failure };
  }
}

/** Only `stat/sysinfo` proves life: the proxy answers for the application even when that is dead. */
function stateOf(system: Probe, readiness: Probe, sysinfo: Probe): keyof typeof STATES {
  const { status, failure } = sysinfo;
  if (!failure) return 'healthy';
  const { cloudStatus, retryInMs } = failure.failure;
  if (retryInMs !== undefined) throw failure;
  if (cloudStatus === 401 || cloudStatus === 403) return 'credentials_invalid';
  if (cloudStatus !== undefined) return 'console_unreachable';
  if ([system, readiness, sysinfo].every((each) => each.status === null)) {
    return 'console_unreachable';
  }
  // This 401 is about the site's name.
  if (failure.failure.code === 'api.err.NoSiteContext') return 'unknown';
  if (status === 401 || status === 403) return 'credentials_invalid';
  const meta = fieldsIn(readiness.body?.meta);
  // While Network restarts, the console redirects or serves a web page.
  const isWaiting = status !== null && (status === 503 || status < 400);
  if (isWaiting || meta.up === false || meta.db_migrating === true) return 'network_app_starting';
  return status === null || status === 502 || status === 504 ? 'network_app_down' : 'unknown';
}
