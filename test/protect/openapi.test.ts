import { describe, expect, it, vi } from 'vitest';
import { WebSocket } from 'ws';
import { Agent, fetch } from 'undici';
import { startSimulator } from '../../src/simulator/index.js';
import { openApi } from '../support/openapi.js';
import { readReference, withoutReference } from '../support/reference.js';
import type { WriteCase } from '../support/write-case.js';
import { useProtect } from './server.js';
import alarm from './write-cases/alarm.js';
import cameras from './write-cases/cameras.js';
import devices from './write-cases/devices.js';

const ROOT = '/proxy/protect/integration';

describe.skipIf(withoutReference)("Ubiquiti's Protect document", () => {
  const protect = useProtect();

  it('describes each request of every change and undo, and the reply to it', async () => {
    const { simulator } = protect.server;
    for (const { tool, args } of [...alarm, ...cameras, ...devices] as WriteCase[]) {
      const result = await protect.run(
        tool,
        typeof args === 'function' ? await args(protect.run) : args,
      );
      expect(result.verification?.verified, tool).not.toBe(false);
      await protect.run('undo_change', { change_id: result.change_id }).catch((error: Error) => {
        if (!/nothing that can be undone/.test(error.message)) throw error;
      });
    }

    // A second console starts from the same state, so the same requests show the first's replies.
    const twin = await startSimulator();
    const dispatcher = new Agent({ connect: { ca: twin.certificate } });
    const api = openApi('protect');
    const sent = simulator.requests.filter(({ path }) => path.startsWith(ROOT));
    const faults: string[] = [];
    for (const { method, path, query, body } of sent) {
      const response = await fetch(`https://${twin.host}:${twin.port}${path}?${query}`, {
        method,
        dispatcher,
        headers: { 'x-api-key': twin.apiKey },
        body: body === undefined ? undefined : JSON.stringify(body),
      });
      const text = await response.text();
      expect(response.ok, `${method} ${path}`).toBe(true);
      faults.push(
        ...api.checkRequest({ method, path, body }),
        ...api.checkReply({
          method,
          path,
          status: response.status,
          body: text && JSON.parse(text),
        }),
      );
    }
    await Promise.all([dispatcher.close(), twin.close()]);
    expect(faults).toEqual([]);
    expect(sent.filter(({ write }) => write).length).toBeGreaterThan(50);
  });

  it('describes the reply to each of its reads, and a refusal', async () => {
    const { host, port, apiKey, certificate } = protect.server.simulator;
    const dispatcher = new Agent({ connect: { ca: certificate } });
    const api = openApi('protect');
    const get = async (path: string, status = 200): Promise<any> => {
      const options = { dispatcher, headers: { 'x-api-key': apiKey } };
      const response = await fetch(`https://${host}:${port}${ROOT}${path}`, options);
      const body = await response.json();
      expect(response.status, path).toBe(status);
      expect(api.checkReply({ method: 'GET', path, status, body })).toEqual([]);
      return body;
    };
    const reads = Object.entries<any>(readReference('unifi', 'openapi', 'protect.json').paths)
      .filter(([path, operations]) => operations.get && !/subscribe|snapshot/.test(path))
      .map(([path]) => path.replace('{fileType}', 'animations'));
    for (const path of reads) {
      const [list, rest] = path.split('/{id}');
      const reply = await get(list!);
      if (rest !== undefined) await get(`${list}/${reply[0].id}${rest}`);
    }
    await get('/v1/cameras/unknown', 404);
    await dispatcher.close();
  });

  it("describes the socket's messages", async () => {
    const { host, port, apiKey, certificate } = protect.server.simulator;
    const path = '/v1/subscribe/events';
    const messages: unknown[] = [];
    const socket = new WebSocket(`wss://${host}:${port}${ROOT}${path}`, {
      ca: certificate,
      headers: { 'x-api-key': apiKey },
    });
    socket.on('message', (data: Buffer) => messages.push(JSON.parse(data.toString())));
    await new Promise((resolve) => socket.on('open', resolve));
    for (const type of ['motion', 'ring', 'smartDetectZone']) {
      protect.state.amend(protect.state.raise({ type }).id, { end: Date.now() });
    }
    await vi.waitFor(() => expect(messages).toHaveLength(6), { timeout: 20_000 });
    socket.close();
    const api = openApi('protect');
    expect(messages.flatMap((body) => api.checkReply({ method: 'GET', path, body }))).toEqual([]);
  });
});
