import { sortBy } from 'es-toolkit/array';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Files that take far longer than their size suggests. */
const SLOW = [
  'audit/commands',
  'auth/scopes',
  'catalogue/(writes-|paths|reads|secrets)',
  'changes/cli',
  'cli/(selftest-|serving)',
  'http/shutdown',
  'operations/',
  'package/bundle',
  'packets/',
  'plugins/(refusals|loading)',
  'protect/(events|rate-limit)',
  'unifi/(commands|faults|sites)',
  'web/',
];
const SLOW_PATH = new RegExp(`/test/(${SLOW.join('|')})`);

/** Without timings from an earlier run, Vitest would start these last, and one core would idle. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return sortBy(await super.sort(files), [({ moduleId }) => (SLOW_PATH.test(moduleId) ? 0 : 1)]);
  }
}
