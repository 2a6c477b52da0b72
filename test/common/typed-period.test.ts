import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, it } from 'vitest';
import { ToolError } from '../../src/common/errors.js';
import { parseTypedSpan } from '../../src/common/time/typed-period.js';
import { parsePeriod } from '../../src/tools/args/period.js';
import { timeWriterFor } from '../../src/tools/exit/times.js';

const zone = 'Europe/Berlin';
// A Monday, the day after the clocks went forward.
const context = {
  name: 'from',
  now: new Date('2027-03-29T12:00+02:00'),
  direction: 'past',
  zone: () => zone,
} as const;
const local = (time) => DateTime.fromMillis(time, { zone }).toFormat('yyyy-MM-dd HH:mm');

it.each([
  ['Yesterday ', '2027-03-28 00:00', '2027-03-28 23:59'],
  ['last night', '2027-03-28 18:00', '2027-03-29 05:59'],
  ['last week', '2027-03-22 00:00', '2027-03-28 23:59'],
  ['this week', '2027-03-29 00:00', '2027-04-04 23:59'],
  ['last month', '2027-02-01 00:00', '2027-02-28 23:59'],
  ['weekend', '2027-03-27 00:00', '2027-03-28 23:59'],
  ['monday', '2027-03-29 00:00', '2027-03-29 23:59'],
  ['last monday', '2027-03-22 00:00', '2027-03-22 23:59'],
  ['fri', '2027-03-26 00:00', '2027-03-26 23:59'],
  ['December', '2026-12-01 00:00', '2026-12-31 23:59'],
  ['march', '2027-03-01 00:00', '2027-03-31 23:59'],
  ['last march', '2026-03-01 00:00', '2026-03-31 23:59'],
  ['Dec 2025', '2025-12-01 00:00', '2025-12-31 23:59'],
  ['December 24th, 2026', '2026-12-24 00:00', '2026-12-24 23:59'],
  ['24.12.2026', '2026-12-24 00:00', '2026-12-24 23:59'],
  ['12/24/26', '2026-12-24 00:00', '2026-12-24 23:59'],
  ['2026-12-24', '2026-12-24 00:00', '2026-12-24 23:59'],
  ['2026-12', '2026-12-01 00:00', '2026-12-31 23:59'],
  ['2026', '2026-01-01 00:00', '2026-12-31 23:59'],
  ['24 dec at 7pm', '2026-12-24 19:00', '2026-12-24 19:00'],
  ['yesterday 22:00', '2027-03-28 22:00', '2027-03-28 22:00'],
  ['3 hours ago', '2027-03-29 09:00', '2027-03-29 09:00'],
  ['last hour', '2027-03-29 11:00', '2027-03-29 11:00'],
  ['past week', '2027-03-22 11:00', '2027-03-22 11:00'],
  ['last 30 days', '2027-02-27 11:00', '2027-02-27 11:00'],
  ['in 2 days', '2027-03-31 12:00', '2027-03-31 12:00'],
  ['in December', '2026-12-01 00:00', '2026-12-31 23:59'],
  ['1798761600', '2027-01-01 01:00', '2027-01-01 01:00'],
])('reads %j on the calendar of the zone', async (text, start, end) => {
  const span = await parseTypedSpan(text, context);
  expect([local(span.start), local(span.end)]).toEqual([start, end]);
});

it.each([
  ['03/04/2027', /ambiguous.*day or the month first/],
  ['31 february', /must be a day or period/],
  ['13/13/2026', /must be a day or period/],
  ['7', /must be a day or period/],
])('refuses %j', (text, message) => expect(parseTypedSpan(text, context)).rejects.toThrow(message));

it('ends a period after its start, or says that it cannot', async () => {
  const { from, to } = await parsePeriod({ from: '09:00', to: '17:00' }, context);
  expect([local(from), local(to)]).toEqual(['2027-03-29 09:00', '2027-03-29 17:00']);
  await expect(parsePeriod({ from: 'today', to: 'yesterday' }, context)).rejects.toThrow(/before/);
});

it('gives a span or a clear error for any text', async () => {
  const word = fc.constantFrom(
    ...'last next this dec 31 2026 week ago 9pm - / constructor'.split(' '),
  );
  const property = fc.asyncProperty(fc.array(word, { maxLength: 4 }), async (words) => {
    const span = await parseTypedSpan(words.join(' '), context).catch((error) => error);
    return span instanceof ToolError || span.start <= span.end;
  });
  await fc.assert(property, { seed: 1 });
});

it('writes a time with the offset that the zone has then', async () => {
  const write = await timeWriterFor(zone);
  expect(write(Date.parse('2027-03-28T00:59:59Z'))).toBe('2027-03-28T01:59:59+01:00');
  expect(write(Date.parse('2027-03-28T01:00:00.5Z'))).toBe('2027-03-28T03:00:00.500+02:00');
});
