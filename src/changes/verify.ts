import { union } from 'es-toolkit/array';
import { isStoredAs } from '../common/equality.js';
import type { Fields } from '../common/json.js';
import type { Step, StepOutcome, Verification } from './change.js';

const NEVER_COMPARED = ['_id', 'site_id', 'attr_no_delete'];

/** The fields of `expected` in which `record` differs. */
export function differences(step: Step, expected: Fields | null, record: Fields): string[] {
  return readableFields(step, expected).filter(
    (field) => !isStoredAs(expected?.[field], record[field], step),
  );
}

/** As `differences`, and also the fields that an update replaces whole and that hold more than expected. */
export function deviations(step: Step, expected: Fields | null, record: Fields): string[] {
  const fuller = readableFields(step, expected).filter(
    (field) =>
      isReplacedWhole(step, record[field]) && !isStoredAs(record[field], expected?.[field], step),
  );
  return union(differences(step, expected, record), fuller);
}

function isReplacedWhole({ action, merges }: Step, value: unknown): boolean {
  return action === 'update' && merges !== 'deep' && typeof value === 'object' && value !== null;
}

/** Compares a step with a fresh read: null if there is no such record, undefined if the read failed. */
export function verify(step: Step, record: Fields | null | undefined): Verification {
  if (step.action === 'command') return verdict({}, 'The console accepted the command.');
  if (record === undefined) {
    const unverifiable_fields = Object.keys(step.after ?? {}).sort();
    const summary = 'The console accepted the write, but it could not be read back.';
    return { ...verdict({ unverifiable_fields }, summary), verified: false };
  }
  if (step.action === 'delete') {
    if (record === null) return verdict({}, 'The record is gone.');
    return {
      ...verdict({}, 'The console accepted the delete, but kept the record.'),
      verified: false,
    };
  }
  return verifyFields(step, record ?? {});
}

function verifyFields(step: Step, record: Fields): Verification {
  const requested = step.after ?? {};
  const wrong = differences(step, requested, record);
  const right = readableFields(step, requested).filter((field) => !wrong.includes(field));
  const matchedBefore = (field: string): boolean =>
    step.before !== null && isStoredAs(requested[field], step.before[field], step);
  const dropped = wrong.filter((field) => record[field] === undefined);
  const altered = wrong.filter((field) => record[field] !== undefined);
  const unverifiable = (step.writeOnly ?? []).filter((field) => field in requested).sort();
  const problems = [
    dropped.length > 0 && `dropped ${dropped.join(', ')}`,
    altered.length > 0 && `stored another value for ${altered.join(', ')}`,
    unverifiable.length > 0 && `does not show ${unverifiable.join(', ')}`,
  ].filter(Boolean);

  return verdict(
    {
      persisted_fields: right.filter((field) => !matchedBefore(field)),
      unchanged_fields: right.filter(matchedBefore),
      dropped_fields: dropped,
      coerced_fields: Object.fromEntries(
        altered.map((field) => [field, { requested: requested[field], actual: record[field] }]),
      ),
      unverifiable_fields: unverifiable,
      verified: problems.length === 0,
    },
    problems.length > 0
      ? `The console ${problems.join(' and ')}.`
      : 'Every field is stored as asked.',
  );
}

/** Whether the console accepted a write, and yet left the record or one of its fields as it was. */
export function wasIgnored({ step, record, verification }: StepOutcome): boolean {
  const exists = Object.keys(record).length > 0;
  if (step.action === 'delete') return exists;
  const wrong = [...verification.dropped_fields, ...Object.keys(verification.coerced_fields)];
  if (step.action === 'create') return wrong.length > 0 && !exists;
  return wrong.some((field) => isStoredAs(step.before?.[field], record[field], step));
}

/** The verification of a write that the console refused. */
export function notApplied(summary: string): Verification {
  return verdict({ mutation_applied: false, verified: false }, summary);
}

function verdict(found: Partial<Verification>, summary: string): Verification {
  return {
    persisted_fields: [],
    unchanged_fields: [],
    dropped_fields: [],
    coerced_fields: {},
    unverifiable_fields: [],
    mutation_applied: true,
    verified: true,
    partial_success: found.verified === false && (found.persisted_fields?.length ?? 0) > 0,
    ...found,
    verification_summary: summary,
  };
}

function readableFields(step: Step, fields: Fields | null): string[] {
  return Object.keys(fields ?? {})
    .filter((field) => !NEVER_COMPARED.includes(field) && !step.writeOnly?.includes(field))
    .sort();
}
