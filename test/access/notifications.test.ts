import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readNotification } from '../../src/modules/access/events/notifications.js';

const seeded = { seed: 4, numRuns: 300 };
const loosely = (model: Record<string, fc.Arbitrary<unknown>>) =>
  fc.oneof(fc.jsonValue(), fc.record(model, { requiredKeys: [] }));

describe('reading a notification', () => {
  it('gives only plain values, whatever the form of its data', () => {
    const any = fc.jsonValue();
    const message = fc.record({
      event: fc.constantFrom('access.logs.add', 'access.remote_view', 'access.door.unlock'),
      data: loosely({
        _source: loosely({
          actor: any,
          target: any,
          event: loosely({ result: fc.oneof(any, fc.constant('constructor')) }),
        }),
        location: any,
        door_name: any,
      }),
    });
    fc.assert(
      fc.property(message, (sent) => {
        const values = Object.values(readNotification(sent)!);
        expect(values.filter((value) => value instanceof Object)).toEqual([]);
      }),
      seeded,
    );
  });

  it('never repeats the number that was presented', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^[0-9A-F]{4,20}$/), (issuer) => {
        const _source = {
          actor: { display_name: issuer },
          authentication: { issuer },
          event: { result: 'BLOCKED', display_message: `Unknown card ${issuer}`, reason: issuer },
          target: [{ type: 'nfc_id', id: issuer, display_name: issuer }],
        };
        expect(
          JSON.stringify(readNotification({ event: 'access.logs.add', data: { _source } })),
        ).not.toContain(issuer);
      }),
      seeded,
    );
  });
});
