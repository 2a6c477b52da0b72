import { attempt } from 'es-toolkit/util';
import { type Fields, isFields, textOf, ToolError } from '../../../../index.js';
import { checkLimits, didYouMean, messageOf } from '../../../../internal.js';
import { FIREWALL_SECTIONS } from '../left-out.js';
import { unfenced } from '../typed-text.js';
import { SCHEMA } from './take-backup.js';

export interface Backup {
  readonly controller: string;
  /** The Network version that it was taken on. The Python server did not say. */
  readonly version: string;
  /** A section that is missing is left alone. An empty one asks for no records. */
  readonly sections: ReadonlyMap<string, readonly Fields[]>;
  readonly warnings: readonly string[];
}

export function readBackup(text: string, known: readonly string[]): Backup {
  const backup = parse(unfenced(text));
  if (!isFields(backup) || !isFields(backup.resources)) {
    throw invalid("must be the whole result of backup_config, with 'schema' and 'resources'.");
  }
  if (textOf(backup.schema).trim() !== SCHEMA) {
    const given = textOf(backup.schema).slice(0, 20);
    throw invalid(`has schema '${given}', and this release reads schema '${SCHEMA}'.`);
  }
  checkLimits(backup);

  const sections = new Map<string, Fields[]>();
  const warnings: string[] = [];
  for (const [name, records] of Object.entries(backup.resources)) {
    const shown = name.slice(0, 100);
    if (!known.includes(name)) {
      const hint = didYouMean(name.trim().toLowerCase(), known);
      if (hint) throw invalid(`has an unknown section '${shown}'.${hint}`);
      warnings.push(`This release does not know the section '${shown}', and leaves it out.`);
    } else if (records !== null) sections.set(name, recordsOf(name, records));
  }
  return {
    controller: textOf(backup.controller),
    version: textOf(backup.network_version),
    sections: withOneFirewall(sections),
    warnings,
  };
}

/** The parser's own message may quote a secret, so only its place is passed on. */
function parse(text: string): unknown {
  const [error, value] = attempt((): unknown => JSON.parse(text.trim()));
  if (!error) return value;
  const position = /at position (\d+)/.exec(messageOf(error))?.[1];
  const place = position ? ` at character ${Number(position) + 1}` : '';
  const isCut = /^\s*\{/.test(text) && !text.trimEnd().endsWith('}');
  throw invalid(`is not valid JSON${place}.${isCut ? ' Its end seems to be cut off.' : ''}`);
}

/** Passing over a damaged entry would delete the record that it stood for. */
function recordsOf(name: string, records: unknown): Fields[] {
  if (!Array.isArray(records)) throw invalid(`must have a list as resources.${name}.`);
  const odd = records.findIndex((record) => !isFields(record) || Object.keys(record).length === 0);
  if (odd !== -1) throw invalid(`has no record as entry ${odd + 1} of resources.${name}.`);
  refuseSharedId(name, records as Fields[]);
  return records as Fields[];
}

/** A copy that kept its id would take over what refers to the original, or the original itself. */
function refuseSharedId(name: string, records: readonly Fields[]): void {
  const entries = new Map<string, number>();
  for (const [index, record] of records.entries()) {
    for (const id of new Set(
      [record._id, record.id, record.legacy_id, record.external_id].map(textOf),
    )) {
      const first = entries.get(id);
      if (first) {
        throw invalid(
          `gives entries ${first} and ${index + 1} of resources.${name} the same id. Remove the copy's ids.`,
        );
      }
      if (id) entries.set(id, index + 1);
    }
  }
}

/** The lists of the model that the site did not use are empty, which must not clear a firewall. */
function withOneFirewall(sections: Map<string, Fields[]>): Map<string, Fields[]> {
  const [zones, policies, rules] = FIREWALL_SECTIONS.map((name) => sections.get(name));
  if (!zones && !(policies && rules)) return sections;
  // Once its zones have been edited out, only a backup's other records tell its model.
  const [isZoned, isLegacy] = zones
    ? [zones.length > 0, zones.length === 0]
    : [!!policies?.length, !!rules?.length];
  const unused = FIREWALL_SECTIONS.filter((name) =>
    name === 'firewall_rules' ? !isLegacy : !isZoned,
  );
  return new Map([...sections].filter(([name, held]) => held.length > 0 || !unused.includes(name)));
}

function invalid(problem: string): ToolError {
  return new ToolError('invalid', `backup_json ${problem}`);
}
