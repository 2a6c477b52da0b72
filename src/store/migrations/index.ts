import type { Migration } from 'kysely';
import * as initial from './0001-initial.js';
import * as consoleIdentity from './0002-console-identity.js';
import * as dueWork from './0003-due-work.js';
import * as rollouts from './0004-rollouts.js';
import * as configHistory from './0005-config-history.js';
import * as newSecrets from './0006-new-secrets.js';
import * as cloudConsoles from './0007-cloud-consoles.js';
import * as cloudUsage from './0008-cloud-usage.js';
import * as compactAuditIndex from './0009-compact-audit-index.js';
import * as changeSearch from './0010-change-search.js';

/** Applied in the order of their names. A released migration is never edited. */
export const MIGRATIONS: Record<string, Migration> = {
  '0001-initial': initial,
  '0002-console-identity': consoleIdentity,
  '0003-due-work': dueWork,
  '0004-rollouts': rollouts,
  '0005-config-history': configHistory,
  '0006-new-secrets': newSecrets,
  '0007-cloud-consoles': cloudConsoles,
  '0008-cloud-usage': cloudUsage,
  '0009-compact-audit-index': compactAuditIndex,
  '0010-change-search': changeSearch,
};
