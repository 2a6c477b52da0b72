import { uniqBy } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { type Fields, recordsIn } from '../../../../index.js';
import { flatMapInTurns } from '../../../../internal.js';
import { coverageOf } from './coverage.js';
import { DEVICE_RULES } from '../rules/device-rules.js';
import type { Evidence } from './evidence.js';
import { INTERNET_RULES } from '../rules/internet-rules.js';
import { gravestFirst, onController } from '../rules/findings.js';
import { LINK_RULES } from '../rules/link-rules.js';
import { OUTAGE_RULE } from '../rules/outages.js';
import { POOL_RULE } from '../rules/pools.js';
import type { Finding, Rule, Severity } from '../rules/rule.js';
import { SITE_RULES } from '../rules/site-rules.js';
import { THRESHOLDS } from '../rules/thresholds.js';

const MAX_BYTES = 5800;

const RULES = [
  ...DEVICE_RULES,
  ...SITE_RULES,
  ...INTERNET_RULES,
  OUTAGE_RULE,
  ...LINK_RULES,
  POOL_RULE,
];
const NEXT_CALLS = 5;

interface RuleResult {
  readonly rule: Rule;
  readonly found: Finding[];
}

export function applyRules(evidence: Evidence): Promise<RuleResult[]> {
  const names = { devices: evidence.devices.rows, connected: evidence.clients.rows };
  return flatMapInTurns(RULES, (rule) => {
    const { rows } = evidence[rule.source];
    return rows ? [{ rule, found: gravestFirst(rule.find(rows, names)) }] : [];
  });
}

/** `most` is how many findings of each rule are shown. */
export function siteReport(
  evidence: Evidence,
  results: readonly RuleResult[],
  controller: string,
  most: number,
): Fields {
  const aimed = onController(controller);
  const findings = gravestFirst(
    results.flatMap(({ rule, found }) =>
      found.slice(0, most).map(({ facts, next, ...finding }) => ({
        id: rule.id,
        ...finding,
        observed: facts.map((fact) => ({ fact, source: rule.source })),
        confidence: rule.confidence,
        limitations: [rule.limitation],
        next: next.map(aimed),
      })),
    ),
  );

  const all = results.flatMap(({ found }) => found);
  const count = (wanted: Severity): number =>
    all.filter(({ severity }) => severity === wanted).length;
  const [critical, warning, info] = [count('critical'), count('warning'), count('info')];
  const { unread, unexamined, isInDoubt } = coverageOf(evidence);
  const withoutFindings = isInDoubt ? 'unknown' : 'healthy';
  const next = [
    ...(unread.length > 0 ? [aimed({ tool: 'get_console_health' })] : []),
    ...findings.flatMap((finding) => finding.next),
  ];
  return {
    verdict: critical > 0 ? 'critical' : warning > 0 ? 'degraded' : withoutFindings,
    summary:
      `Findings: ${critical} critical, ${warning} warning, ${info} info.` +
      (unread.length > 0 ? ` Could not read: ${unread.join(', ')}.` : '') +
      (unexamined.length > 0 ? ` Not examined: ${unexamined.join(', ')}.` : ''),
    findings,
    truncated: results
      .filter(({ found }) => found.length > most)
      .map(({ rule, found }) => ({ rule: rule.id, shown: most, total: found.length })),
    not_evaluated: RULES.flatMap((rule) => gapsOf(rule, evidence)),
    rules_evaluated: results.map(({ rule }) => rule.id),
    checks: Object.entries(evidence).map(([source, { rows, ...reading }]) => ({
      source,
      ...reading,
      rows: rows?.length,
    })),
    next: uniqBy(next, (call) => JSON.stringify(call)).slice(0, NEXT_CALLS),
    thresholds: THRESHOLDS,
  };
}

function gapsOf({ id: rule, source, blindTo }: Rule, evidence: Evidence): Fields[] {
  const { rows, error, capped } = evidence[source];
  if (error) return [{ rule, scope: rows ? 'one of its logs' : 'site', reason: error }];
  if (capped) return [{ rule, scope: 'older entries', reason: 'Only the latest were read.' }];
  const scope = rows && blindTo?.(rows);
  return scope ? [{ rule, scope, reason: 'The console reports no figure.' }] : [];
}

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
