import { difference } from 'es-toolkit/array';
import { attempt } from 'es-toolkit/util';
import { type Fields, isFields, leavesOf, mapStrings, parseJson } from '../../common/json.js';
import {
  AUDIT_MASK,
  isSecretKey,
  maskQuoted,
  MASKS,
  NOT_RECORDED,
  redact,
  redactText,
  Revealed,
  secretsIn,
} from '../../common/redact.js';
import { isRemark, pathTokensIn } from '../../common/secret-text.js';
import { yaml } from '../../common/yaml.js';
import type { AuditEvent } from '../audit-event.js';
import { statusFieldsOf } from './call-status.js';
import { quoteFinder } from './quote-finder.js';
import { doubtfulIdsIn, targetsIn } from './targets.js';

/** Refused and invalid calls are logged too, so nothing has limited their arguments yet. */
const MAX_DEPTH = 64;
const MAX_SECRETS = 1_000;
/** Each quote of a secret is compared with this many targets at most, or the work would be quadratic. */
const MAX_SPARED = 10;
const MAX_YAML_LENGTH = 100_000;
/** Longer text would not fit in an entry, and takes many times its size to search for secrets. */
const MAX_TEXT_LENGTH = 2 ** 20;

const OPENS_JSON = /^\s*[[{]/;
const DOCUMENT_KEY = /(?<![\w.-])([\w.-]+)["']?[ \t]*:(?=[\s"'[{]|$)[ \t]*/g;

type Texts = Record<'args' | 'result' | 'error', unknown>;

/** The parts of an event that can hold secrets, with each one masked wherever but in a target. */
export function redactEvent(event: AuditEvent): Texts {
  const { args, result, error, secrets, withheld = [] } = event;
  // Most calls are reads with a few plain arguments, which need no copy.
  if (result === undefined && error === undefined && holdsNoSecret(args, secrets))
    return { args, result, error };
  const masker = new Masker(secrets);
  const maskedArgs = masker.mask(args);
  const claimed = [...masker.found, ...withheld];
  const masked = {
    args: maskedArgs,
    result: masker.mask(result),
    // A message is prose, in which "unknown token: ..." names no field.
    error: redact(error, { mask: AUDIT_MASK }),
  };
  // A backup under a wrong name has thousands of values, of which few are repeated.
  if (withheld.length > 0) masker.remember(quoteFinder(withheld)(leavesOf(masked).join('\n')));
  if (event.namesNothing) masker.remember(doubtfulIdsIn(masked.args));
  masker.remember(leavesOf(masked.args).flatMap(pathTokensIn));
  // What a result also gives as a value of its own is a record's id.
  const given = leavesOf(masked.result);
  masker.remember(difference(given.flatMap(pathTokensIn), given));
  if (masker.found.size === 0) return masked;
  // Otherwise a caller could hide what it aims at, or that it waits, by passing that as a secret.
  const targets = safeTargets(event, masked.args, difference([...masker.found], claimed));
  const status = statusFieldsOf(masked.result);
  if (masker.found.size > MAX_SECRETS) {
    const rest = { omitted: AUDIT_MASK };
    return {
      args: { ...targets, ...rest },
      result: result && { ...status, ...rest },
      error: error && AUDIT_MASK,
    };
  }
  const quotedIn = quoteFinder([...masker.found]);
  const spared = new Set(leavesOf([status, targets]).filter((text) => quotes(text, quotedIn)));
  const inProse = [...spared].slice(0, MAX_SPARED);
  return mapStrings(masked, (text) =>
    spared.has(text) ? text : maskQuoted(text, quotedIn(text), AUDIT_MASK, inProse),
  );
}

/**
 * The targets, unless more than the caller's word says that one may be a secret. `shown` are the
 * secrets that only the result or an address gave away.
 */
function safeTargets(event: AuditEvent, args: unknown, shown: readonly string[]): Fields {
  // A tool that declares secrets of its own may find its records by them.
  if (event.namesNothing || event.secrets?.length) return {};
  const targets = targetsIn(args);
  const quotedIn = quoteFinder(shown);
  return leavesOf(targets).some((text) => quotes(text, quotedIn)) ? {} : targets;
}

function quotes(text: string, quotedIn: (text: string) => string[]): boolean {
  return maskQuoted(text, quotedIn(text)) !== text;
}

function holdsNoSecret(args: Fields, secrets?: readonly string[]): boolean {
  return Object.keys(args).every((name) => {
    const value = args[name];
    if (isSecretKey(name, secrets)) return false;
    if (typeof value !== 'string') return typeof value !== 'object';
    if (value.length > MAX_TEXT_LENGTH || mayBeDocument(value)) return false;
    return redactText(value) === value && pathTokensIn(value).length === 0;
  });
}

/** False for most text with a colon, such as a MAC or a time. */
function mayBeDocument(text: string): boolean {
  return text.includes(':') && (OPENS_JSON.test(text) || text.search(DOCUMENT_KEY) >= 0);
}

class Masker {
  readonly found = new Set<string>();

  constructor(private readonly secrets?: readonly string[]) {}

  mask(value: unknown, depth = 0): unknown {
    if (value === undefined) return undefined;
    const prepared = this.prepare(value, depth);
    this.remember(secretsIn(prepared, this.secrets));
    return redact(prepared, { mask: AUDIT_MASK, secrets: this.secrets, reveal: true });
  }

  remember(secrets: readonly string[]): void {
    for (const secret of secrets) if (!MASKS.includes(secret)) this.found.add(secret);
  }

  /** Bounds the depth and masks inside documents. What is `Revealed` afterwards is safe as it is. */
  private prepare(value: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH) return AUDIT_MASK;
    if (typeof value === 'string') return this.maskDocument(value, depth);
    if (value instanceof Revealed) {
      this.remember(leavesOf(value.value));
      return AUDIT_MASK;
    }
    if (Array.isArray(value)) return value.map((item) => this.prepare(item, depth + 1));
    if (!isFields(value)) return value;
    if (value instanceof Date) return value.toJSON();
    return Object.fromEntries(
      Object.keys(value).map((key) => {
        const item = value[key];
        const isSecret = typeof item === 'string' && isSecretKey(key, this.secrets);
        return [key, isSecret ? item : this.prepare(item, depth + 1)];
      }),
    );
  }

  /** A string may hold a whole backup or spec. One that names a secret but is unreadable goes whole. */
  private maskDocument(text: string, depth: number): unknown {
    if (text.length > MAX_TEXT_LENGTH) return NOT_RECORDED;
    if (!mayBeDocument(text)) return text;
    const json = OPENS_JSON.test(text) ? parseJson(text.trim()) : undefined;
    if (json) return new Revealed(JSON.stringify(this.mask(json, depth + 1)));
    if (!this.namesSecret(text)) return text;
    const [, parsed] =
      text.length > MAX_YAML_LENGTH
        ? []
        : attempt((): unknown => yaml().parse(text, { logLevel: 'error', maxAliasCount: 0 }));
    if (typeof parsed !== 'object' || parsed === null) return AUDIT_MASK;
    return new Revealed(
      yaml()
        .stringify(this.mask(parsed, depth + 1), { lineWidth: 0 })
        .trimEnd(),
    );
  }

  private namesSecret(text: string): boolean {
    for (const { 0: whole, 1: key = '', index } of text.matchAll(DOCUMENT_KEY)) {
      if (isSecretKey(key, this.secrets) && !isRemark(text, index + whole.length)) return true;
    }
    return false;
  }
}
