import { distance } from 'fastest-levenshtein';
import { type Fields, isFields, leavesOf } from './json.js';
import { maskSecretText } from './secret-text.js';

const RESULT_MASK = '[REDACTED]';
export const AUDIT_MASK = '***';
/** Stands in the audit log for an argument that was too large or too deep to be vouched for. */
export const NOT_RECORDED = '(not recorded)';
/** Every placeholder that stands where a secret was, the Python server's backups included. */
export const MASKS: readonly string[] = [RESULT_MASK, AUDIT_MASK, '<redacted-on-backup>'];

const SECRET_KEY = new RegExp(
  [
    'pass_?(phrase|word|wd|code)|secret|token|psk|api[_-]?key|pre_?shared_?key',
    'priv(ate_?)?key|authkey|vwirekey|access_?key|card_id|pin_code|nfc_?id|registry_?id',
    'rtsp_?alias|syslog_key|fingerbank_key|sso_app_sec|^pin$|sim_pin$',
    '(^|[_-])pwd?($|[_-])|^((wi-?fi|wlan|wpa|admin|user|new)[_-]?)?(pass|pwd?)$|^(wi-?fi|wpa)[_-]?key$',
    // Network marks its secrets with this, under more names than could be listed.
    '^x_',
    '^community$|^openvpn_configuration$|^wireguard_.*configuration_file$',
  ].join('|'),
  'i',
);

const MAY_BE_MISSPELT = /p[as]{2}[a-z]{3,9}(?![a-z])/i;

const MAX_VERDICTS = 4096;
const MAX_REMEMBERED_KEY = 64;
const verdicts = new Map<string, boolean>();

/** A secret meant for the caller alone: shown in the result, masked everywhere else. */
export class Revealed {
  constructor(readonly value: unknown) {}
}

export interface Redaction {
  readonly mask?: string;
  /** Exact names of further fields to mask, such as a voucher's `code`. */
  readonly secrets?: readonly string[];
  /** Unwrap `Revealed` values. Only the reply to the caller does. */
  readonly reveal?: boolean;
  /** Leave a record that holds no secret uncopied. For a value that is only looked through. */
  readonly shares?: boolean;
}

export function isSecretKey(key: string, secrets?: readonly string[]): boolean {
  return soundsSecret(key) || (secrets?.includes(key) ?? false);
}

/** A copy of `value` with every secret masked, at any depth. */
export function redact<T>(value: T, redaction: Redaction = {}): T {
  return redacted(value, false, redaction) as T;
}

function redacted(item: unknown, isSecret: boolean, redaction: Redaction): unknown {
  const { mask = RESULT_MASK, secrets, reveal } = redaction;
  if (item instanceof Revealed) return reveal ? item.value : mask;
  if (isSecret && canHoldSecret(item)) return mask;
  if (typeof item === 'string') return redactText(item, mask);
  if (Array.isArray(item)) return item.map((entry) => redacted(entry, false, redaction));
  if (!isFields(item) || item instanceof Date) return item;
  // Several times as fast as `Object.fromEntries`, and it too keeps a field named `__proto__`.
  let copy = redaction.shares ? undefined : { ...item };
  const source = copy ?? item;
  for (const key in source) {
    const held = source[key];
    const shown = redacted(held, isSecretKey(key, secrets), redaction);
    if (shown !== held) (copy ??= { ...item })[key] = shown;
  }
  return copy ?? item;
}

export function redactText(text: string, mask: string = RESULT_MASK): string {
  return maskSecretText(text, mask);
}

/** The secret values inside `value`, for masking text that may quote them. */
export function secretsIn(value: unknown, secrets?: readonly string[]): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    isSecretKey(key, secrets) && canHoldSecret(item) ? leavesOf(item) : secretsIn(item, secrets),
  );
}

/** Whether a field is a secret that is set, or has one inside. */
export function holdsSecret(field: string, value: unknown, secrets?: readonly string[]): boolean {
  return secretsIn({ [field]: value }, secrets).length > 0;
}

/** Whether a placeholder stands anywhere in `fields`. `***` is one only in place of a secret. */
export function holdsMask(fields: Fields, secrets?: readonly string[]): boolean {
  return (
    secretsIn(fields, secrets).includes(AUDIT_MASK) ||
    leavesOf(fields).some((text) =>
      MASKS.some((mask) => mask !== AUDIT_MASK && text.includes(mask)),
    )
  );
}

/**
 * Masks each quoted secret, except where it lies wholly within one of the `spared` texts. Very short
 * ones are passed over: they would mask ordinary words.
 */
export function maskQuoted(
  text: string,
  secrets: readonly string[],
  mask = RESULT_MASK,
  spared: readonly string[] = [],
): string {
  const maskOne = (masked: string, secret: string): string => {
    if (secret.length < 4 || !masked.includes(secret)) return masked;
    const around = spared.filter((each) => each.includes(secret));
    return masked.replaceAll(secret, (_, at: number) => {
      const covers = (each: string): boolean =>
        masked
          .slice(Math.max(0, at + secret.length - each.length), at + each.length)
          .includes(each);
      return around.some(covers) ? secret : mask;
    });
  };
  return secrets.reduce(maskOne, text);
}

/** Every row of a list has the same few keys, so each verdict is remembered. */
function soundsSecret(key: string): boolean {
  let isSecret = verdicts.get(key);
  if (isSecret !== undefined) return isSecret;
  isSecret = SECRET_KEY.test(key) || isMisspeltPassword(key);
  if (verdicts.size >= MAX_VERDICTS) verdicts.clear();
  if (key.length <= MAX_REMEMBERED_KEY) verdicts.set(key, isSecret);
  return isSecret;
}

function isMisspeltPassword(key: string): boolean {
  const word = MAY_BE_MISSPELT.exec(key)?.[0].toLowerCase();
  return (
    word !== undefined && ['password', 'passphrase'].some((right) => distance(word, right) <= 2)
  );
}

/** Flags such as `secrets_stripped`, and unset values, say nothing about a secret. */
function canHoldSecret(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return value !== null && value !== undefined && value !== '' && typeof value !== 'boolean';
}
