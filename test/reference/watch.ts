import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { afterAll, afterEach, expect } from 'vitest';
import { withoutReference } from '../support/reference.js';
import { BY_HAND, expectedFields } from './exceptions.js';
import type { SentRequest } from './requests.js';

// Set up for every test file: whatever the server sends to a simulator is held against the reference.

const CHANNEL = 'mcp-unifi:simulator';
const NAME_A_SOURCE =
  "Name a field's source in test/reference/sources.ts, or a v2 rule file in console-rules.ts";
const sent = new Map<string, SentRequest>();

async function check() {
  const requests = [...sent.values()];
  const expected = expectedFields.splice(0);
  sent.clear();
  if (requests.length === 0) return;
  const { faultsIn } = await import('./requests.js');
  const faults = requests
    .flatMap(faultsIn)
    .filter((fault) => !expected.some((field) => fault.endsWith(`no source has ${field}`)));
  expect(
    [...new Set(faults)],
    `requests held against UNIFI_REFERENCE_DIR. ${NAME_A_SOURCE}`,
  ).toEqual([]);
}

function record({ method, path, body, version, headers }: any) {
  if (headers[BY_HAND] || (body === undefined && !path.includes('/network/integration/'))) return;
  const request = { method, path, body, version };
  sent.set(JSON.stringify(request), request);
}

if (!withoutReference) {
  subscribe(CHANNEL, record);
  afterEach(check);
  afterAll(() => {
    // The worker goes on to another file, and runs this one again for it.
    unsubscribe(CHANNEL, record);
    return check();
  });
}
