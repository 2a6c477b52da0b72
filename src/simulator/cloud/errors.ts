import { randomBytes } from 'node:crypto';
import type { OutgoingHttpHeaders } from 'node:http';
import { Refusal } from '../simulated-app.js';

const USUAL: Readonly<Record<number, readonly [code: string, message: string]>> = {
  400: ['parameter_invalid', 'path is invalid'],
  401: ['unauthorized', 'unauthorized'],
  403: ['forbidden', 'insufficient permissions'],
  404: ['not_found', 'not found'],
  408: ['DeviceTimeout', 'Device connection timeout'],
  429: ['rate_limit', 'rate limit exceeded'],
  502: ['bad_gateway', 'bad gateway'],
};

/** An error of the cloud itself. Those of a console's applications have their own shapes. */
export function cloudError(
  status: number,
  code = USUAL[status]?.[0] ?? 'server_error',
  message = USUAL[status]?.[1] ?? 'failed to proxy request',
  headers?: OutgoingHttpHeaders,
): Refusal {
  const traceId = randomBytes(16).toString('hex');
  return new Refusal(status, { code, httpStatusCode: status, message, traceId }, headers);
}
