import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { messageOf } from '../../common/errors.js';
import { ConsoleError } from '../console.js';
import { describeRequest, type WireReply, type WireRequest } from './exchange.js';

const unzip = promisify(gunzip);

/**
 * Offers to take a read's reply compressed, and unpacks it if it comes so. A write's reply is short,
 * and failing to unpack it would leave open whether the write landed.
 */
export async function withCompression(
  request: WireRequest,
  maxBytes: number,
  send: (request: WireRequest) => Promise<WireReply>,
): Promise<WireReply> {
  if (request.write) return send(request);
  const headers = { ...request.headers, 'accept-encoding': 'gzip' };
  const reply = await send({ ...request, headers });
  if (String(reply.headers['content-encoding']).toLowerCase() !== 'gzip') return reply;
  try {
    return { ...reply, body: await unzip(reply.body, { maxOutputLength: maxBytes }) };
  } catch (error) {
    // The status of a refusal says more than its body would.
    if (reply.status >= 400) return reply;
    const problem =
      error instanceof RangeError
        ? `is over the limit of ${maxBytes / 2 ** 20} MB`
        : `cannot be unpacked (${messageOf(error)})`;
    throw new ConsoleError(`${describeRequest(request)} failed: the reply ${problem}`);
  }
}
