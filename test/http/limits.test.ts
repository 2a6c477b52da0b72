import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import * as limits from '../../src/http/limits.js';
import { parseMessage } from '../../src/http/parse-message.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';

const server = useServer();

function sendRaw(bytes: string) {
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
  socket.write(bytes);
  return socket;
}
const headOnly = (length: number, token = server.tokens.admin) =>
  sendRaw(
    `POST /tools/list_clients HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\nContent-Length: ${length}\r\n\r\n`,
  );

describe('limits', () => {
  it('refuses a body that is too large without waiting for it', async () => {
    expect(await text(headOnly(limits.MAX_MESSAGE_BYTES + 1))).toMatch(/^HTTP\/1.1 413[^]*16 MiB/);
  });

  it('refuses a stranger without waiting for the body', async () => {
    const socket = headOnly(1000, 'wrong');
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 403/);
    socket.destroy();
  });

  it('reads a body just under the limit', async () => {
    const response = await fetch(`${server.url}/tools/list_networks`, {
      method: 'POST',
      headers: { authorization: `Bearer ${server.tokens.admin}` },
      body: '{}'.padEnd(limits.MAX_MESSAGE_BYTES),
    });
    expect(response.status).toBe(200);
  });

  it.each([
    ['nested', JSON.parse('['.repeat(limits.MAX_NESTING) + ']'.repeat(limits.MAX_NESTING))],
    ['values', Array.from({ length: limits.MAX_VALUES }, () => 0)],
  ])('refuses a body with too much: %s', async (cause, fields) => {
    const { status, body } = await server.call('list_clients', { fields });
    expect([status, body.error]).toEqual([400, expect.stringContaining(cause)]);
  });

  it('drops a sender that never finishes its headers', async () => {
    const listener = server.app.getHttpServer();
    expect(listener.headersTimeout).toBe(limits.HEADERS_TIMEOUT_MS);
    listener.headersTimeout = 200;
    onTestFinished(() => void (listener.headersTimeout = limits.HEADERS_TIMEOUT_MS));
    expect(await text(sendRaw('GET /health HTTP/1.1\r\n'))).toMatch(/^HTTP\/1.1 408/);
  });

  it("refuses requests past the client's share, and recovers", async () => {
    const held = Array.from({ length: limits.MAX_CONCURRENT_REQUESTS }, () => headOnly(2));
    await eventually(async () =>
      expect((await server.request('/tools')).body.error).toBe(limits.OVER_SHARE),
    );
    expect((await server.request('/health')).status).toBe(200);
    for (const socket of held) socket.destroy();
    await eventually(async () => expect((await server.request('/tools')).status).toBe(200));
  });
});

describe('parseMessage', () => {
  it('agrees with JSON.parse, whatever brackets and quotes the strings hold', () => {
    const tricky = fc.string({
      unit: fc.constantFrom('[', '{', '"', '\\', 'é'),
      minLength: 200,
      maxLength: 400,
    });
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.jsonValue({ maxDepth: 10 }), tricky)), (value) => {
        const json = JSON.stringify(value);
        expect(parseMessage(Buffer.from(`\ufeff${json}\r\n`))).toEqual(JSON.parse(json));
      }),
      { seed: 1 },
    );
  });

  it('never quotes the input in an error, nor repairs a wrong encoding', () => {
    for (const bytes of [Buffer.from('{"passphrase": hunter2}'), Buffer.from('"café"', 'latin1')]) {
      expect(() => parseMessage(bytes)).toThrow(/^The message is not valid JSON in UTF-8\.$/);
    }
  });
});
