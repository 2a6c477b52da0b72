import { cloneDeepWith, mapValues } from 'es-toolkit/object';
import { ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { maskQuoted, Revealed, secretsIn } from '../../common/redact.js';
import type { Step } from '../change.js';
import { type Collectable, type NewSecret, NOT_YET_DRAWN } from './new-secret.js';

/** A secret, with the step that it belongs to. */
export interface StepSecret extends Collectable {
  readonly position: number;
  /** The drawn values that the step's record holds for as long as the secret works. */
  readonly fields: Fields;
}

export interface Drawn {
  /** The steps to send. */
  readonly steps: readonly Step[];
  readonly secrets: readonly StepSecret[];
}

/** Makes the secrets of a change that is about to run, and puts them into its steps. */
export function drawSecrets(planned: readonly Step[], wanted: readonly NewSecret[] = []): Drawn {
  const secrets = wanted.flatMap((secret) =>
    'draw' in secret ? { ...secret.draw(), position: secret.step ?? 0 } : [],
  );
  const byPosition = new Map(secrets.map(({ position, fields }) => [position, fields]));
  // A later step on the same record saw the placeholder, and its undo must put the real value back.
  const byRecord = new Map<string, Fields>();
  const steps = planned.map((step, position) => {
    const earlier = byRecord.get(step.id);
    const own = byPosition.get(position);
    if (!earlier && !own) return step;
    const latest = { ...earlier, ...own };
    byRecord.set(step.id, latest);
    return { ...step, before: filled(step.before, earlier), after: filled(step.after, latest) };
  });
  for (const { after } of steps) {
    const field = Object.keys(after ?? {}).find((key) => after?.[key] === NOT_YET_DRAWN);
    if (field) throw new ToolError('invalid', `${field} holds a placeholder. Give the real value.`);
  }
  return { steps, secrets };
}

/** The secrets that the console made for the steps that landed. */
export function findSecrets(
  landed: ReadonlyMap<number, { readonly record: Fields }>,
  wanted: readonly NewSecret[] = [],
): StepSecret[] {
  return wanted.flatMap((secret) => {
    const position = secret.step ?? 0;
    const record = landed.get(position)?.record;
    const found = record && 'find' in secret && secret.find(record);
    return found ? { ...found, position, fields: {} } : [];
  });
}

/** A console's refusal may quote what it was sent, and the exit knows only the caller's own secrets. */
export function withoutDrawn<T>(secrets: readonly StepSecret[], value: T): T {
  if (secrets.length === 0) return value;
  const hidden = secrets.flatMap(({ text, fields }) => [text, ...secretsIn(fields)]);
  return cloneDeepWith(value, (item) => {
    if (item instanceof Revealed) return item;
    return typeof item === 'string' ? maskQuoted(item, hidden) : undefined;
  });
}

function filled(fields: Fields | null, drawn: Fields = {}): Fields | null {
  return (
    fields &&
    mapValues(fields, (value, field) => (value === NOT_YET_DRAWN ? (drawn[field] ?? value) : value))
  );
}
