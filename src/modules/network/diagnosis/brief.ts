import { omit } from 'es-toolkit/object';
import { type Fields, recordsIn } from '../../../index.js';
import { THRESHOLDS } from './thresholds.js';

const MAX_BYTES = 5800;

/**
 * A site's report without how it was reached, and with fewer findings of each rule until it fits.
 * What could not be read or judged stays, in `summary` and `not_evaluated`.
 */
export function briefly(reportWith: (findingsPerRule: number) => Fields): Fields {
  for (let most = THRESHOLDS.findings_per_rule; ; most = Math.ceil(most / 2)) {
    const report = reportWith(most);
    const brief = {
      ...omit(report, ['rules_evaluated', 'checks', 'next', 'thresholds']),
      findings: recordsIn(report.findings).map((finding) => ({
        ...omit(finding, ['confidence', 'limitations']),
        observed: recordsIn(finding.observed).map(({ fact }) => ({ fact })),
      })),
    };
    if (most === 1 || Buffer.byteLength(JSON.stringify(brief)) <= MAX_BYTES) return brief;
  }
}
