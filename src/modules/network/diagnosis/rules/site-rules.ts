import { type Fields, textOf } from '../../../../index.js';
import { messageIn } from '../../monitoring/logs/system-log.js';
import { unknownSubsystems } from '../site/coverage.js';
import type { Finding, Rule } from './rule.js';
import { WIFI_RULES } from './wifi-rules.js';

const isInternet = ({ subsystem }: Fields): boolean => subsystem === 'wan' || subsystem === 'www';
const isOutage = (entry: Fields): boolean => isInternet(entry) && entry.status === 'error';
const statusOf = ({ subsystem, status }: Fields): string =>
  `${textOf(subsystem)} is ${textOf(status)}`;
/** A subsystem without devices is `unknown`. */
const isJudged = ({ status = 'unknown' }: Fields): boolean => status !== 'unknown';

/** One finding for all the rows, if there are any. */
function together(rows: readonly Fields[], finding: () => Finding): Finding[] {
  return rows.length > 0 ? [finding()] : [];
}

export const INTERNET_DOWN: Rule = {
  id: 'wan.down',
  source: 'health',
  confidence: 'high',
  limitation: 'A fault of the modem and one of the provider look alike.',
  find: (health) =>
    together(health.filter(isOutage), () => ({
      severity: 'critical',
      subject: 'internet',
      facts: health.filter(isInternet).map(statusOf),
      inferred: 'The site has no working internet connection.',
      next: [{ tool: 'get_wan_status' }, { tool: 'list_events' }],
    })),
  blindTo: (health) => (health.filter(isInternet).some(isJudged) ? undefined : 'the WAN'),
};

export const SITE_RULES: readonly Rule[] = [
  INTERNET_DOWN,
  {
    id: 'health.subsystem_not_ok',
    source: 'health',
    confidence: 'medium',
    limitation: 'The console gives no cause.',
    find: (health) =>
      health
        .filter((entry) => isJudged(entry) && !isOutage(entry))
        .filter(({ subsystem, status }) => subsystem !== 'vpn' && status !== 'ok')
        .map((entry) => ({
          severity: 'warning',
          subject: textOf(entry.subsystem),
          facts: [statusOf(entry)],
          inferred: 'The console sees a problem in this subsystem.',
          next: [{ tool: 'get_site_health' }],
        })),
    blindTo: (health) => unknownSubsystems(health).join(', ') || undefined,
  },
  ...WIFI_RULES,
  {
    id: 'alarms.active',
    source: 'alarms',
    confidence: 'medium',
    limitation: 'The log does not say whether the cause has passed.',
    find: (alarms) =>
      together(alarms, () => ({
        severity: 'warning',
        subject: 'critical log',
        facts: [
          alarms.length === 1 ? '1 entry' : `${alarms.length} entries`,
          ...[...new Set(alarms.map(messageIn))].slice(0, 3),
        ],
        inferred: 'Something went wrong recently.',
        next: [{ tool: 'list_alarms' }],
      })),
  },
  {
    id: 'threats.detected',
    source: 'threats',
    confidence: 'medium',
    limitation: 'Signatures also match harmless traffic.',
    find(hits) {
      const passed = hits.filter(({ action }) => action !== 'blocked').length;
      return together(hits, () => ({
        severity: passed > 0 ? 'warning' : 'info',
        subject: 'intrusion detection',
        facts: [`${hits.length} detections, ${passed} not blocked`],
        inferred: passed > 0 ? 'Suspect traffic may have got through.' : 'All were stopped.',
        next: [{ tool: 'list_threat_detections' }],
      }));
    },
  },
];
