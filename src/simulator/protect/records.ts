import { mergeWith } from 'es-toolkit/object';
import { type Fields, fieldsIn, isFields } from '../../common/json.js';
import { Answer, Refusal, type Row, type SimulatedRequest } from '../simulated-app.js';
import type { CollectionName, ProtectState } from './state.js';

export const DONE = new Answer(204);

function refusal(status: number, name: string, error: string): Refusal {
  return new Refusal(status, { error, name });
}

export const notFound = (): Refusal => refusal(404, 'NOT_FOUND', 'Entity not found');
export const invalid = (error: string): Refusal => refusal(400, 'BAD_REQUEST', error);

export function recordOf(rows: readonly Row[], { params }: SimulatedRequest): Row {
  const record = rows.find(({ id }) => id === params.id);
  if (record) return record;
  throw notFound();
}

/** Objects merge and lists are replaced. Fields that the record lacks are dropped without a word. */
export function applyPatch(record: Row, patch: Fields): Row {
  const { lcdMessage, ...settings } = patch;
  if (isFields(lcdMessage)) record.lcdMessage = shownMessage(lcdMessage);
  const known = Object.entries(settings).filter(([field]) => field in record);
  mergeWith(record, Object.fromEntries(known), (_held, value: unknown) =>
    Array.isArray(value) ? value : undefined,
  );
  // One switch, which each API has under a name of its own.
  if ('isLightForceEnabled' in record) {
    const on = patch.isLightForceEnabled ?? fieldsIn(record.lightOnSettings).isLedForceOn;
    const light = { isLightForceEnabled: on, isLightOn: on, lightOnSettings: { isLedForceOn: on } };
    Object.assign(record, light);
  }
  return record;
}

function shownMessage({ type, text, resetAt = Date.now() + 60_000 }: Fields): Row {
  if (typeof type !== 'string') throw invalid('lcdMessage must have a type');
  if (typeof resetAt === 'number' && resetAt <= Date.now()) return {};
  return { type, text: text ?? type.replaceAll('_', ' '), resetAt };
}

/** A command on one record. It answers 204 unless `act` returns something. */
export function command(
  state: ProtectState,
  name: CollectionName,
  act: (record: Row, request: SimulatedRequest) => unknown = () => undefined,
): (request: SimulatedRequest) => unknown {
  return (request) => {
    const record = recordOf(state[name], request);
    if (record.state === 'DISCONNECTED') throw refusal(503, 'UNAVAILABLE', 'The device is offline');
    return act(record, request) ?? DONE;
  };
}
