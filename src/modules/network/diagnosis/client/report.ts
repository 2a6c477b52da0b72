import { groupBy } from 'es-toolkit/array';
import type { Fields } from '../../../../index.js';
import { clients } from '../../clients/clients.js';
import { nameOf } from '../../core/index.js';
import { gravestFirst, onController } from '../rules/findings.js';
import { OUTAGE_RULE } from '../rules/outages.js';
import { INTERNET_DOWN } from '../rules/site-rules.js';
import { examineAbsence } from './absence.js';
import { examineAddress } from './address.js';
import { examineBlocks } from './blocks.js';
import { examineConnection } from './connection.js';
import type { ClientEvidence } from './evidence.js';
import { examineHistory } from './history.js';
import { examineSpeedLimits } from './speed-limits.js';
import { type Examination, labelled, type Problem, type Subject, subjectOf } from './subject.js';

/** These keep the reply under 6 KB for a client with many faults. */
const MAX_FINDINGS = 6;
const MAX_REASON_LENGTH = 160;

export function clientReport(evidence: ClientEvidence, controller: string): Fields {
  const { client, isOnline } = evidence;
  const gaps = gapsIn(evidence);
  if (!client) {
    return { verdict: 'unknown', summary: 'This caller may not list clients.', not_read: gaps };
  }
  const subject = subjectOf(evidence, client);
  const examinations = [
    isOnline ? examineConnection : examineAbsence,
    examineAddress,
    examineBlocks,
    examineSpeedLimits,
    examineHistory,
    examineInternet,
  ].map((examine) => examine(subject));
  const problems = gravestFirst(examinations.flatMap((each) => each.problems));
  const unread = gaps.flatMap(({ sources }) => sources).filter((source) => source !== 'outages');
  const doubts = [
    ...examinations.flatMap((each) => each.doubts ?? []),
    ...(unread.length > 0 ? ['some records could not be read'] : []),
  ];
  const name = nameOf(clients, client);
  return {
    client: { name, mac: client.mac, maker: client.oui || undefined, online: isOnline ?? null },
    verdict: verdictOf(problems, isOnline, doubts.length > 0),
    summary: summaryOf(name, problems, isOnline, doubts),
    findings: problems.slice(0, MAX_FINDINGS).map(({ id, severity, facts, inferred, next }) => ({
      id,
      severity,
      observed: `${facts.join('; ')}.`,
      advice: inferred,
      next: next.length > 0 ? next.map(onController(controller)) : undefined,
    })),
    ...(problems.length > MAX_FINDINGS && {
      findings_not_shown: problems.slice(MAX_FINDINGS).map(({ id }) => id),
    }),
    ...Object.fromEntries(examinations.flatMap(({ shown = {} }) => Object.entries(shown))),
    ...(gaps.length > 0 && { not_read: gaps }),
  };
}

/** Past outages may explain a complaint, but say nothing of how the client is doing now. */
function examineInternet({ rows, isOnline }: Subject): Examination {
  if (!isOnline) return { problems: [] };
  const past = labelled(OUTAGE_RULE.id, OUTAGE_RULE.find(rows('outages'), {}));
  return {
    problems: [
      ...labelled(INTERNET_DOWN.id, INTERNET_DOWN.find(rows('health'), {})).map((each) => ({
        ...each,
        facts: [`The site's internet is down (${each.facts.join(', ')})`],
        inferred: 'The fault is not in this client. Check the modem and the provider.',
      })),
      ...past.map((each): Problem => ({ ...each, severity: 'info' })),
    ],
  };
}

function verdictOf(
  problems: readonly Problem[],
  isOnline: boolean | undefined,
  isInDoubt: boolean,
): string {
  if (problems.some(({ id }) => id.startsWith('blocked.'))) return 'blocked';
  if (isOnline === false) return 'offline';
  const gravest = problems[0]?.severity;
  if (gravest === 'critical') return 'critical';
  if (gravest === 'warning') return 'degraded';
  return isInDoubt ? 'unknown' : 'healthy';
}

function summaryOf(
  name: string,
  [first]: readonly Problem[],
  isOnline: boolean | undefined,
  doubts: readonly string[],
): string {
  const state =
    isOnline === undefined ? 'may or may not be online' : isOnline ? 'is online' : 'is offline';
  const noCause =
    isOnline !== false
      ? 'No fault was found in the network.'
      : 'No cause was found in the network. It may be off, asleep, away, or have a wrong password.';
  const isFault = first && first.severity !== 'info';
  return [
    `${name} ${state}.`,
    isFault ? `${first.facts[0]}.` : noCause,
    ...(first && !isFault && !first.id.startsWith('access.')
      ? [`Worth knowing: ${first.facts[0]}.`]
      : []),
    ...(doubts.length > 0 ? [`Not certain: ${doubts.join('; ')}.`] : []),
  ].join(' ');
}

/** What was denied, failed or was cut short, by reason. */
function gapsIn({ readings, client }: ClientEvidence): { sources: string[]; reason: string }[] {
  const unused = client?.is_wired ? ['radios', 'wlans', 'bandwidth_groups'] : ['port_profiles'];
  const gaps = Object.entries(readings).flatMap(([source, { status, error, capped }]) => {
    const reason =
      status === 'withheld'
        ? 'Denied to this caller.'
        : capped
          ? 'Only the latest entries were read.'
          : error;
    return reason && !unused.includes(source) ? [{ source, status, reason }] : [];
  });
  // A console in trouble fails many reads alike, so the first reason stands for the rest.
  return Object.values(groupBy(gaps, ({ status }) => status)).map((group) => ({
    sources: group.map(({ source }) => source),
    reason: (group[0]?.reason ?? '').slice(0, MAX_REASON_LENGTH),
  }));
}
