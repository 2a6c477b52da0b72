import { type Fields, isFields, parseJson } from '../../common/json.js';
import { ConsoleError } from '../console.js';
import { describeRequest, isRefusal, type WireReply, type WireRequest } from '../http/exchange.js';
import { quoteError } from '../http/reply.js';
import { retryAfterMs, TransientError } from '../http/retry.js';

export const KEY = 'the cloud key (UNIFI_CLOUD_API_KEY)';
export const TOO_LARGE =
  'The connector carries no reply over 10 MB: ask for a shorter period or fewer records.';

const CHECK_KEY = `Check ${KEY}. It is made at unifi.ui.com; a console's own key does not work here.`;
const TRY_LATER = 'Try again later.';
const PASSING = new Set([429, 502, 503]);

type Advice = Readonly<Record<number, string>>;

export const WIRE_ADVICE = {
  unreachable: "Check this server's way to the internet, and UNIFI_CLOUD_URL if it is set.",
  cutShort: TOO_LARGE,
};

export const SITE_MANAGER_ADVICE: Advice = {
  401: CHECK_KEY,
  403: `${CHECK_KEY} It needs the Site Manager scope.`,
  429: `The account's rate limit is used up. ${TRY_LATER}`,
};

export const CONNECTOR_ADVICE: Advice = {
  400: 'The connector does not take this request. The console needs UniFi OS 5.0.3 or later.',
  401: CHECK_KEY,
  403: `Check ${KEY}: it needs this application's scope, and must be that of the console's owner or organisation.`,
  404: 'Check that the console is still in the account, and has UniFi OS 5.0.3 or later.',
  408: 'The console is offline, or took over 25 seconds. Check its power and internet line, or ask for less.',
  413: TOO_LARGE,
};

/** The body of an error that is the cloud's own. An application's is JSON without `httpStatusCode`. */
export function cloudErrorIn({ status, body }: WireReply): Fields | undefined {
  if (status < 400) return undefined;
  const parsed = parseJson(body.toString());
  if (isFields(parsed)) return 'httpStatusCode' in parsed ? parsed : undefined;
  return [408, 413, 429].includes(status) ? {} : undefined;
}

/** It has no `status`, which a caller would take for the console's answer, such as "no such record". */
export function cloudError(
  request: WireRequest,
  { status, headers }: WireReply,
  body: Fields,
  advice = TRY_LATER,
): ConsoleError {
  const { code, detail } = quoteError(request, status, body);
  const message = `${describeRequest(request)} failed in Ubiquiti's cloud, with ${status} (${detail}). ${advice}`;
  const failure = {
    cloudStatus: status,
    code: code || undefined,
    timedOut: status === 408,
    // A 413 may be about the size of the reply.
    mayHaveLanded: request.write && (!isRefusal(status) || status === 413),
  };
  return PASSING.has(status)
    ? new TransientError(message, failure, retryAfterMs(headers))
    : new ConsoleError(message, failure);
}
