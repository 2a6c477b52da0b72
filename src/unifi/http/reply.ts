import { STATUS_CODES } from 'node:http';
import { type Fields, fieldsIn, isFields, parseJson, textOf } from '../../common/json.js';
import { maskQuoted, redactText, secretsIn } from '../../common/redact.js';
import { type ConsoleApp, ConsoleError } from '../console.js';
import {
  advised,
  describeRequest,
  isRefusal,
  type WireReply,
  type WireRequest,
} from './exchange.js';
import { TransientError, retryAfterMs } from './retry.js';

const MAX_QUOTE = 200;
const PASSING = new Set([429, 502, 503, 504]);
const NOT_THE_API = 'The application may be restarting or not installed, or the address is wrong.';

const ADVICE: Readonly<Record<number, string>> = {
  429: 'The console is applying a rate limit; try again later.',
  502: 'The application on the console is not running.',
  503: 'The application on the console is starting or busy.',
};

/** The routes on which Protect's document gives 503 this meaning. */
const DEVICE_ROUTE = /^\/proxy\/protect\/.*\/(snapshot|activate|trigger)(\?|$)/;

interface ExpectedReply {
  readonly app: ConsoleApp;
  /** The body is wanted as bytes. */
  readonly raw?: boolean;
  /** By status, in place of the usual advice. */
  readonly advice?: Readonly<Record<number, string>>;
}

/** The body of a good reply. Every way in which a console says no becomes a `ConsoleError` here. */
export function readReply(
  request: WireRequest,
  reply: WireReply,
  { app, raw, advice }: ExpectedReply,
): unknown {
  const { status, headers, body } = reply;
  const type = String(headers['content-type']);
  const wantsBytes = raw && status < 300 && !type.includes('json');
  const parsed = wantsBytes ? undefined : parseJson(body.toString());
  const fields = fieldsIn(parsed);
  if (status >= 400 || reportsFailure(fields, app))
    throw failure(request, reply, fields, advice?.[status] ?? adviceOn(status, request));

  const unusable = (problem: string): ConsoleError =>
    new ConsoleError(`${describeRequest(request)} returned ${status}: ${problem}`, {
      status,
      mayHaveLanded: request.write,
    });
  if (status >= 300) throw unusable(`a redirect, which is never followed. ${NOT_THE_API}`);
  if (parsed !== null && parsed !== undefined) return raw ? body : parsed;
  if (
    /^\s*<(!doctype html|html)/i.test(body.toString('utf8', 0, 100)) ||
    (type.includes('html') && body.length > 0)
  ) {
    throw unusable(`a web page (HTML) in place of data. ${NOT_THE_API}`);
  }
  if (raw && body.length > 0) return body;
  // Commands may be acknowledged with nothing, or with a bare OK.
  if (request.write && /^(ok|null)?$/i.test(body.toString().trim())) return undefined;
  if (body.length === 0) throw unusable('an empty reply');
  throw unusable(advised('a reply that is cut short or is not JSON', request.advice?.cutShort));
}

function reportsFailure({ meta, code }: Fields, app: ConsoleApp): boolean {
  if (app === 'access') return typeof code === 'string' && !/^SUCCE(SS|ED)$/.test(code);
  return isFields(meta) && meta.rc === 'error';
}

/** What an error's body says, without any secret of the request. */
export function quoteError(
  request: WireRequest,
  status: number,
  body: Fields,
): { code: string; detail?: string } {
  const { authorization = '', cookie = '', ...others } = request.headers;
  const secrets = [
    ...secretsIn([request.body, others]),
    authorization.replace('Bearer ', ''),
    ...cookie.split(/(?:^|; )[^=]+=/),
  ];
  // Masked before it is cut, or the start of a secret would be left.
  const quote = (...candidates: unknown[]): string => {
    const text = maskQuoted(candidates.map(textOf).find(Boolean) ?? '', secrets);
    return redactText(text.slice(0, MAX_QUOTE * 10))
      .replace(/\p{Cc}+/gu, ' ')
      .slice(0, MAX_QUOTE);
  };
  const meta = fieldsIn(body.meta);
  const nested = fieldsIn(body.error);
  const listed: unknown = Array.isArray(body.errors) ? body.errors[0] : undefined;
  const code = quote(meta.msg, body.code, body.name);
  const said = quote(body.message, body.msg, body.error, nested.message, listed);

  return { code, detail: [code, said].filter(Boolean).join(': ') || STATUS_CODES[status] };
}

function failure(
  request: WireRequest,
  { status, headers }: WireReply,
  body: Fields,
  advice?: string,
): ConsoleError {
  const { code, detail } = quoteError(request, status, body);
  const message = advised(`${describeRequest(request)} returned ${status}: ${detail}`, advice);
  const mayHaveLanded = request.write && status >= 400 && !isRefusal(status);
  const facts = { status, code: code || undefined, mayHaveLanded };
  return PASSING.has(status)
    ? new TransientError(message, facts, retryAfterMs(headers))
    : new ConsoleError(message, facts);
}

function adviceOn(status: number, request: WireRequest): string | undefined {
  if (status === 401) return refusedCredential(request);
  if (status === 403) return lowRole(request);
  if (status === 503 && DEVICE_ROUTE.test(request.path)) {
    return 'The device is offline or cannot be reached.';
  }
  return ADVICE[status];
}

function lowRole({ headers, write }: WireRequest): string | undefined {
  if (headers.authorization) return 'The Access token (UNIFI_ACCESS_API_KEY) lacks this scope.';
  if (!headers.cookie && !headers['x-api-key']) return undefined;
  const account = headers.cookie ? '(UNIFI_OS_USERNAME)' : 'that owns the API key (UNIFI_API_KEY)';
  return write
    ? `The role of the account ${account} is too low to make this change. Give it a role that may edit.`
    : `The role of the account ${account} may be too low to read this.`;
}

function refusedCredential({ headers }: WireRequest): string | undefined {
  if (headers.authorization) return 'Check the Access token (UNIFI_ACCESS_API_KEY) and its scopes.';
  if (headers['x-api-key']) return 'Check the API key (UNIFI_API_KEY).';
  return headers.cookie && 'The account (UNIFI_OS_USERNAME) may lack permission for this.';
}
