import { Agent, request } from 'undici';
import { beforeAll, describe, expect, it } from 'vitest';
import type { LoggedRequest } from '../../src/simulator/index.js';
import { startSimulator } from '../../src/simulator/index.js';
import { openApi } from '../support/openapi.js';
import { readReference, withoutReference } from '../support/reference.js';
import { useUncachedServer } from '../support/server.js';
import { readEverything, writeCases, WRITES } from './support.js';

/** Where replies are known to differ from the document, and the simulator follows the replies. */
const AS_CONSOLES_SEND = [
  /(pin_code must be object|touch_pass must be array)$/,
  /holidays\/\d+\/(start|end)_time must match format/,
  /lock_rule: \/data\/type must be equal to one of/,
];

describe.skipIf(withoutReference)('against the OpenAPI document', () => {
  const server = useUncachedServer({ env: WRITES });
  let requests: LoggedRequest[];

  beforeAll(async () => {
    await readEverything(server);
    for (const { tool, args } of writeCases) {
      const { change_id } = await server.run(
        tool,
        typeof args === 'function' ? await args(server.run.bind(server)) : args,
      );
      // Not every change can be undone; the catalogue's suite checks which.
      await server.run('undo_change', { change_id }).catch(() => {});
    }
    requests = server.simulator.requests.filter(({ path }) =>
      /^\/api\/v1\/developer\/(?!devices\/notif)/.test(path),
    );
  }, 60_000);

  it('has valid requests, with only the fields and parameters that it names', () => {
    const { paths } = readReference('unifi', 'openapi', 'access.json');
    const operations = Object.entries<any>(paths).map(([template, item]) => ({
      item,
      pattern: `^${template.replace(/{\w+}/g, '[^/]+')}$`,
    }));
    const unnamed = requests.flatMap(({ method, path, query, body }) => {
      const known = JSON.stringify(
        operations
          .filter(({ pattern }) => path.match(pattern))
          .map(({ item }) => item[method.toLowerCase()]),
      );
      return [...new URLSearchParams(query).keys(), ...Object.keys(body ?? {})].filter(
        (name) => !known.includes(`"${name}"`),
      );
    });
    expect(requests.filter(({ write }) => write).length).toBeGreaterThan(writeCases.length);
    expect(requests.flatMap(openApi('access').checkRequest)).toEqual([]);
    expect(unnamed).toEqual([]);
  });

  it('has valid replies from the simulator', async () => {
    const api = openApi('access');
    const simulator = await startSimulator();
    const dispatcher = new Agent({ connect: { ca: simulator.certificate } });
    const faults: string[] = [];
    for (const { method, path, query, body } of requests) {
      const reply = await request(
        `https://${simulator.host}:${simulator.accessPort}${path}?${query}`,
        {
          method,
          dispatcher,
          headers: { authorization: `Bearer ${simulator.accessToken}` },
          body: body === undefined ? null : JSON.stringify(body),
        },
      );
      faults.push(
        ...api.checkReply({
          method,
          path,
          status: reply.statusCode,
          body: await reply.body.json(),
        }),
      );
    }
    await Promise.all([dispatcher.close(), simulator.close()]);
    expect(faults.filter((fault) => !AS_CONSOLES_SEND.some((known) => known.test(fault)))).toEqual(
      [],
    );
  });
});
