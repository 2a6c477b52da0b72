import { partition, sortBy } from 'es-toolkit/array';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Files that take far longer than their size suggests. */
const isSlow = matching([
  'audit/commands',
  'auth/scopes',
  'catalogue/((history-)?writes|paths|reads|secrets|padding|contract-results)',
  'changes/cli',
  'cli/(selftest-|serving)',
  'network/(main-job|config-round-trip|create-by-version)',
  'operations/',
  'package/bundle',
  'packets/',
  'plugins/(refusals|loading)',
  'unifi/commands',
]);

/** Files that spend much of their time waiting for timers. */
const isWaiting = matching([
  'access/events',
  'auth/(oauth|replicas|token-file)',
  'cli/selftest-(reads|command)',
  'cloud/connector',
  'http/shutdown',
  'operations/(consoles|full-disk|rollout-kills|timed-kills)',
  'protect/(events|rate-limit)',
  'unifi/(faults|login|sites)',
  'web/',
]);

function matching(paths: string[]) {
  const pattern = new RegExp(`/test/(${paths.join('|')})`);
  return ({ moduleId }: TestSpecification) => pattern.test(moduleId);
}

/**
 * Keeps the cores busy. A slow file that started last would leave one idle at the end, and so would
 * files that wait at the same time. So the slow ones start first, and every third is one that waits.
 */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const [waiting, working] = partition(await super.sort(files), isWaiting);
    return sortBy(working, [(file) => (isSlow(file) ? 0 : 1)])
      .flatMap((file, place) => (place % 2 === 0 ? [...waiting.splice(0, 1), file] : file))
      .concat(waiting);
  }
}
