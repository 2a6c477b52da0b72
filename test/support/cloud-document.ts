import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { memoize } from 'es-toolkit/function';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { openApi } from './openapi.js';
import { readReference, withoutReference } from './reference.js';

const CHANNEL = 'mcp-unifi:simulated-cloud';
const TEMPLATE = '/v1/connector/consoles/{id}/*path';
/** A host id like the document's example, and then a path in the form that it gives. */
const PATH = /^\/v1\/connector\/consoles\/[\dA-F]{60}:\d+\/proxy\/(network|protect)\/./;
const documentOf = memoize(openApi);
const isOwnError = (body: any) => body?.httpStatusCode !== undefined;

/**
 * Site Manager's document refers to the applications' own for what it relays. The classic and
 * internal APIs have none, and pass through as they are, arrays and pictures too.
 */
function relayedFaults(method: string, path: string, status: number, body: unknown) {
  const [, app] = /\/proxy\/(network|protect)\/integration\//.exec(path) ?? [];
  return app && status < 300 ? documentOf(app).checkReply({ method, path, status, body }) : [];
}

/** What is wrong with an exchange of the simulated connector, by Ubiquiti's document. */
export function connectorChecker() {
  const { paths } = readReference('unifi', 'openapi', 'site-manager.json');
  const ajv = new Ajv2020({ strict: false, logger: false });
  const invalid = (described: any, body: unknown) => {
    const schema = described?.content?.['application/json']?.schema;
    if (!schema) return 'is not described';
    return !ajv.validate(schema, body) && ajv.errorsText();
  };

  return ({ method, path, body, headers, reply }: any): string[] => {
    const operation = paths[TEMPLATE][method.toLowerCase()];
    if (!operation) return [`${method} ${path}: no such operation`];
    const isJson = String(reply.headers['content-type']).includes('json') && reply.body.length > 0;
    const answer = isJson ? JSON.parse(reply.body) : undefined;
    const described = operation.responses[reply.status];
    const examples = Object.values<any>(described?.content['application/json'].examples ?? {});
    const faults = {
      path: !PATH.test(path) && 'has another form',
      key: !headers['x-api-key'] && 'is missing',
      credential: (headers.cookie ?? headers.authorization) && 'of a console is sent',
      request: body !== undefined && !Array.isArray(body) && invalid(operation.requestBody, body),
      reply: isOwnError(answer) && invalid(described, answer),
      'relayed reply': relayedFaults(method, path, reply.status, answer).join(),
      code:
        isOwnError(answer) &&
        !examples.some(({ value }) => value.code === answer.code) &&
        'is not documented',
      'Retry-After':
        isOwnError(answer) && described?.headers && !reply.headers['retry-after'] && 'is missing',
    };
    return Object.entries(faults).flatMap(([part, fault]) =>
      fault ? `${method} ${path}: ${part} ${fault}` : [],
    );
  };
}

/** Holds each exchange of the enclosing suite's simulated connectors against the document. */
export function watchConnector() {
  if (withoutReference) return;
  const faults: string[] = [];
  let check: ReturnType<typeof connectorChecker>;
  let seen = 0;
  const record = (exchange: any) => {
    if (!exchange.path.includes('/connector/')) return;
    seen += 1;
    faults.push(...check(exchange));
  };
  beforeAll(() => {
    check = connectorChecker();
    subscribe(CHANNEL, record);
  });
  afterEach(() => expect([...new Set(faults.splice(0))]).toEqual([]));
  afterAll(() => {
    unsubscribe(CHANNEL, record);
    expect(seen).toBeGreaterThan(0);
  });
}
