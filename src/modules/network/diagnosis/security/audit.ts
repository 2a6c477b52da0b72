import { countBy, sortBy } from 'es-toolkit/array';
import type { Fields } from '../../../../index.js';
import { flatMapInTurns } from '../../../../internal.js';
import { describeUnread, maySee } from '../../reachability/site/site-view.js';
import { dnsBypass, ipv6Bypass } from './bypasses.js';
import { call, type Check, type Review, SEVERITIES, type Severity } from './check.js';
import { exposure } from './exposure.js';
import { brokenGuardrails } from './guardrails.js';
import { guestIsolation, isolationHoles } from './isolation.js';
import { switchPorts } from './ports.js';
import { backups, firmware, intrusionPrevention, snmp, ssh, upnp } from './settings.js';
import { smartDevices } from './smart-devices.js';
import { unusedRules } from './unused-rules.js';
import { weakWifi } from './wifi.js';

const CHECKS: readonly Check[] = [
  ...[brokenGuardrails, exposure, isolationHoles, guestIsolation, ipv6Bypass, unusedRules],
  ...[dnsBypass, weakWifi, smartDevices, switchPorts, upnp, snmp, ssh, intrusionPrevention],
  ...[firmware, backups],
];

/** What no list of the console shows. */
const OUT_OF_SIGHT =
  "DNS over HTTPS, the hosts' own software and firewalls, and the passwords and second factors of admins.";

interface Options {
  readonly controller: string;
  /** The nouns of the lists that the console failed to give. */
  readonly unread: readonly string[];
  readonly least: Severity;
}

export async function audit(
  review: Review,
  { controller, unread, least }: Options,
): Promise<Fields> {
  const results = await flatMapInTurns(CHECKS, async (check) => [
    { check: check.id, result: await resultOf(check, review, unread) },
  ]);
  const skipped = results.flatMap(({ check, result }) =>
    typeof result === 'string' ? [{ check, reason: result }] : [],
  );
  const found = results.flatMap(({ check, result }) =>
    typeof result === 'string'
      ? []
      : result.map(({ severity, fix, ...finding }) => ({
          severity,
          check,
          ...finding,
          fix: fix && { ...fix, arguments: { ...fix.arguments, controller } },
        })),
  );
  const counted = countBy(found, ({ severity }) => severity);
  const counts = SEVERITIES.map((severity) => `${counted[severity] ?? 0} ${severity}`);
  const gaps =
    skipped.length > 0 ? ` Not checked: ${skipped.map(({ check }) => check).join(', ')}.` : '';
  const rank = (severity: Severity): number => SEVERITIES.indexOf(severity);
  const ranked = sortBy(found, [({ severity }) => rank(severity)]);
  const findings = ranked.filter(({ severity }) => rank(severity) <= rank(least));
  // An empty list would read as if the site had nothing to mend.
  const lesser = findings.length === 0 && ranked[0]?.severity;
  // Without all of the site, a guardrail that seems to hold may not.
  const isJudged = !skipped.some(({ check }) => check === brokenGuardrails.id);
  const guardrails = review
    .guardrails()
    .map(({ name, state, problem }) =>
      isJudged ? { name, state, problem } : { name, state: 'unknown' },
    );
  return {
    summary: `Findings: ${counts.join(', ')}.${gaps}`,
    findings,
    ...(lesser && { next: [call('audit_security', { severity: lesser, controller })] }),
    ...(guardrails.length > 0 && { guardrails }),
    not_checked: [
      ...skipped,
      { check: 'other', reason: `The console does not show ${OUT_OF_SIGHT}` },
    ],
    ...(unread.length > 0 && { complete: false }),
  };
}

function resultOf(
  check: Check,
  review: Review,
  unread: readonly string[],
): ReturnType<Check['run']> {
  const denied = check.shows.find((tool) => !maySee(review, tool));
  if (denied) return `${denied} is denied to this client.`;
  const lacks = check.needs === 'all' || check.needs.some((list) => !review.records[list]);
  if (unread.length > 0 && lacks) return `${describeUnread(unread)}.`;
  if (check.needs === 'all' && !review.model.devices.some(({ isGateway }) => isGateway)) {
    return 'The site has no UniFi gateway, so its firewall is not known.';
  }
  return check.run(review);
}
