import { sortBy } from 'es-toolkit/array';
import { problemOf } from '../../../src/common/text/plain-error.js';
import type { ControllerCheck } from '../../../src/rest/controller-checks.js';
import type { Tone } from '../components/pill';
import { countOf, withLocalTimes } from '../format';

export interface ControllerRow extends ControllerCheck {
  readonly tone: Tone;
  readonly label: string;
  readonly detail?: string;
}

const WORST_FIRST: readonly Tone[] = ['bad', 'warn', 'neutral', 'good'];

export const hasProblem = ({ tone }: ControllerRow): boolean => tone === 'bad' || tone === 'warn';

/** Problems first, and otherwise in the server's order. */
export function rowsOf(checks: readonly ControllerCheck[]): ControllerRow[] {
  const rows = checks.map((check) => ({ ...check, ...stateOf(check) }));
  return sortBy(rows, [({ tone }) => WORST_FIRST.indexOf(tone)]);
}

/** Whether each word of the search is somewhere in the row. */
export function matches(row: ControllerRow, search: string): boolean {
  const { name, console_name, site, version, label, detail } = row;
  const text = [name, console_name, hostOf(row), site, version, label, detail]
    .join(' ')
    .toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** The host of a cloud controller is a long id, which tells a person nothing. */
export const hostOf = ({ cloud, host }: ControllerCheck): string | undefined =>
  cloud ? 'Cloud' : host;

function stateOf(check: ControllerCheck): Pick<ControllerRow, 'tone' | 'label' | 'detail'> {
  const { reachable, error, offline, offline_devices } = check;
  if (reachable === undefined) return { tone: 'neutral', label: 'Checking' };
  if (error !== undefined || !reachable) {
    const { label, text } = problemOf(error ?? '');
    return { tone: 'bad', label: offline ? 'Offline' : label, detail: withLocalTimes(text) };
  }
  if (check.cloud && offline_devices === undefined)
    return { tone: 'neutral', label: 'Site not reported' };
  return offline_devices
    ? { tone: 'warn', label: `${countOf(offline_devices, 'device')} offline` }
    : { tone: 'good', label: 'Reachable' };
}
