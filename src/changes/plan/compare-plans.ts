import { isDeepStrictEqual } from 'node:util';
import { difference, differenceBy, uniq } from 'es-toolkit/array';
import { ToolError } from '../../common/errors.js';
import { firstOf } from '../../common/text/some-of.js';
import type { AccessChange, Step } from '../change.js';
import { describeEnding } from '../ending/ending.js';
import { matchConsoles, parseIdentity } from '../identity/console-identity.js';
import type { JournalEntry } from '../journal/journal.js';
import { describeRecord, describeStep } from '../show/plan-view.js';
import type { Consequences } from './consequences.js';
import { changedFields, describeFields, type Fingerprint, keyOf } from './fingerprint.js';
import type { Plan, StoredPlan } from './plan.js';
import type { MayRead } from './references.js';

const MAX_NAMED = 5;

/**
 * Says how a plan that is made now, with its fingerprints, differs from the one that somebody was
 * shown. Undefined if it is the same in all that matters. The text holds no secret, and names no
 * record that the change only refers to unless the requester `mayRead` its list.
 */
export function whyStale(
  entry: Pick<JournalEntry, 'console' | 'identity'>,
  shown: StoredPlan,
  plan: Plan,
  mayRead: MayRead,
): string | undefined {
  if (!shown.fingerprints || entry.identity === null) {
    return 'An earlier release planned this change, and did not record the console and records that it rests on.';
  }
  if (matchConsoles(parseIdentity(entry.identity), plan.identity) !== 'same') {
    return `It was planned on ${entry.console}, and nothing shows that this is the same console.`;
  }
  if (!isDeepStrictEqual(shown.ending, plan.ending)) {
    return `It was shown as made ${describeEnding(shown.ending)}, and would now be made ${describeEnding(plan.ending)}.`;
  }
  const [then, now] = [shown.fingerprints, throughJson(plan.fingerprints ?? [])];
  // One cause has many effects, so only the first sort of difference is named.
  const changes = [
    editedRecords(then, now, plan.steps, mayRead),
    differenceBy(then, now, keyOf).map(
      (gone) => `${ifDenied(gone, mayRead) ?? describeRecord(gone)} is no longer part of it`,
    ),
    otherSteps(shown.steps, throughJson(plan.steps)),
    newConsequences(shown.consequences, plan.consequences),
  ].find((phrases) => phrases.length > 0);
  if (!changes) return undefined;
  return `The target has changed since the preview: ${firstOf(uniq(changes), MAX_NAMED).join('; ')}.`;
}

export function staleError(problem: string, advice: string): ToolError {
  return new ToolError('conflict', `${problem} Nothing was changed; ${advice}.`);
}

/** JSON drops undefined, and what was shown has been through JSON. */
export function throughJson<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}

function editedRecords(
  then: readonly Fingerprint[],
  now: readonly Fingerprint[],
  steps: readonly Step[],
  mayRead: MayRead,
): string[] {
  const current = new Map(now.map((record) => [keyOf(record), record]));
  const written = new Set(steps.map(keyOf));
  return then.flatMap((record) => {
    const latest = current.get(keyOf(record)) ?? record;
    const changed = changedFields(record.fields, latest.fields);
    if (changed.length === 0) return [];
    const where = `in ${describeRecord(record)}`;
    if (written.has(keyOf(record)))
      return `${where}, ${describeFields(changed, latest.fields, record.secrets)}`;
    // The caller may have no right to read a record that the change only refers to.
    const unnamed = ifDenied(latest, mayRead);
    return unnamed ? `${unnamed} has changed` : `${where}, ${changed.join(', ')} changed`;
  });
}

/** What to call a record in place of its name. */
function ifDenied({ listTool }: Fingerprint, mayRead: MayRead): string | undefined {
  if (listTool === undefined || mayRead(listTool)) return undefined;
  return `a record that the requester may not list (${listTool})`;
}

function otherSteps(then: readonly Step[], now: readonly Step[]): string[] {
  const added = now.find((step, position) => !isDeepStrictEqual(step, then[position]));
  if (added) return [`the ${describeStep(added)} is not the step that was shown`];
  return then.slice(now.length).map((step) => `the ${describeStep(step)} is no longer needed`);
}

/**
 * The sentences name clients, which come and go, so the fingerprints are compared. A change that an
 * earlier release planned was shown without its access.
 */
function otherAccess({ access: then }: Consequences, { access: now }: Consequences): string[] {
  if (!then || !now?.fingerprint || then.fingerprint === now.fingerprint) return [];
  const [first] = difference(accessSentences(now), accessSentences(then));
  return [`it now changes access in another way${first ? ` ("${first}")` : ''}`];
}

function accessSentences({ opens, closes, unknown = [] }: AccessChange): string[] {
  return [...opens, ...closes, ...unknown];
}

/** Clients come and go, so their number is not compared. A consequence that is gone does no harm. */
function newConsequences(then: Consequences, now: Consequences): string[] {
  const sentences = ({ warnings, cuts_off_server, confirm_because }: typeof now): string[] =>
    [...warnings, cuts_off_server, confirm_because].filter((text) => text !== undefined);
  return [
    ...otherAccess(then, now),
    ...differenceBy(now.references, then.references, keyOf).map(
      (user) => `it now affects ${describeRecord(user)}`,
    ),
    ...difference(sentences(now), sentences(then)).map(
      (text) => `there is a new warning ("${text}")`,
    ),
  ];
}
