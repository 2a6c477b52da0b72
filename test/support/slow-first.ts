import { sortBy } from 'es-toolkit/array';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Files that take far longer than their size suggests. */
const SLOW =
  /\/test\/(cli\/selftest-|catalogue\/(writes-|paths)|operations\/|packets\/|web\/|plugins\/refusals)/;

/** Without timings from an earlier run, Vitest would start these last, and one core would idle. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return sortBy(await super.sort(files), [({ moduleId }) => (SLOW.test(moduleId) ? 0 : 1)]);
  }
}
