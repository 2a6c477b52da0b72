import { type Fields, fieldsIn, numberOf, recordsIn, textOf, textOrNull } from '../../../index.js';

const RESULTS = new Map([
  ['ACCESS', 'granted'],
  ['Access Granted', 'granted'],
  ['BLOCKED', 'denied'],
  ['Access Denied', 'denied'],
]);

export function outcomeOf(result: unknown): string | null {
  return RESULTS.get(textOf(result)) ?? textOrNull(textOf(result).toLowerCase());
}

/** Built field by field: `issuer` and some targets hold the number of the card or the PIN. */
export function readLogEntry(hit: Fields): Fields {
  const source = fieldsIn(hit._source);
  const [actor, event] = [fieldsIn(source.actor), fieldsIn(source.event)];
  const authentication = fieldsIn(source.authentication);
  const targets = recordsIn(source.target);
  const door = targets.find(({ type }) => type === 'door');
  const device = targets.find(({ type }) => /^U[AG]/.test(textOf(type)));
  const idOf = (wanted: string): string => textOf(targets.find(({ type }) => type === wanted)?.id);
  const captureId = idOf('activities_resource');
  // The id is `protect_<camera>_<event>`.
  const cameraId = /^protect_([^_]+)/.exec(idOf('camera event'))?.[1];
  const result = outcomeOf(event.result);
  const issuer = textOf(authentication.issuer);
  const safe = (text: unknown): string | null =>
    textOrNull(issuer.length < 4 ? text : textOf(text).replaceAll(issuer, '…'));
  const message = safe(event.display_message);
  return {
    timestamp: numberOf(event.published) ?? (Date.parse(textOf(hit['@timestamp'])) || null),
    result,
    door_id: textOrNull(door?.id),
    door_name: textOrNull(door?.display_name),
    user_id: textOrNull(actor.id),
    user_name: actor.display_name === 'N/A' ? null : safe(actor.display_name),
    user_type: textOrNull(actor.type),
    method: textOrNull(authentication.credential_provider),
    reason: safe(event.reason) ?? (result === 'denied' ? message : null),
    message,
    device_id: textOrNull(device?.id),
    ...(captureId && { capture_id: captureId }),
    ...(cameraId && { camera_id: cameraId }),
  };
}
