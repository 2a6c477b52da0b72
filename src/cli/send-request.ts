import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { RequestOptions } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { noop } from 'es-toolkit/function';
import { messageOf } from '../common/errors.js';
import { CommandError } from './run-command.js';

export interface Request extends RequestOptions {
  readonly body?: string;
  /** The address that an error names, if not the whole URL. */
  readonly server?: string;
}

export interface Reply {
  readonly url: string;
  readonly status: number;
  readonly ok: boolean;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

/** Not through `fetch`, which gives up after five minutes. */
export async function sendRequest(
  url: string,
  { body, server = url, ...options }: Request,
): Promise<Reply> {
  const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
  let mayHaveRun = false;
  const sent = request(url, options)
    // An error after the reply's head also fails the reading of its body.
    .on('error', noop)
    .on('finish', () => (mayHaveRun = body !== undefined))
    .end(body);
  try {
    const [head] = (await once(sent, 'response')) as [IncomingMessage];
    const status = head.statusCode ?? 0;
    return { url, status, ok: status < 300, headers: head.headers, body: await buffer(head) };
  } catch (error) {
    const advice = mayHaveRun
      ? '. The call may have run all the same, so check before you repeat it.'
      : '';
    throw new CommandError(`No answer from ${server}: ${messageOf(error)}${advice}`);
  }
}
