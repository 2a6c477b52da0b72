import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseTypedTime, type TimeContext } from '../../src/common/time/typed-time.js';

const noZone = () => Promise.reject(new Error('The zone was asked for.'));
const parse = async (text: string, now: string, more: Partial<TimeContext> = {}) => {
  const context = { name: 'at', now: new Date(now), zone: () => 'Europe/Berlin', ...more };
  return (await parseTypedTime(text, context)).toISOString().replace(':00.000Z', 'Z');
};

describe('a typed time', () => {
  const NOW = '2027-01-15T12:00Z';

  it.each([
    ['2h', '2027-01-15T14:00Z'],
    [' In 2 Hours ', '2027-01-15T14:00Z'],
    ['now', NOW],
    ['1h30m', '2027-01-15T13:30Z'],
    ['1 day 1.5 h', '2027-01-16T13:30Z'],
    ['2027-02-01T07:00Z', '2027-02-01T07:00Z'],
    ['2027-02-01 7:00:00 UTC', '2027-02-01T07:00Z'],
    ['2027-02-01T07:00-0500', '2027-02-01T12:00Z'],
    ['2027-02-01 07:00 +05:30', '2027-02-01T01:30Z'],
    ['2027-02-01T07:00 02:00', '2027-02-01T05:00Z'],
  ])('%s needs no zone', async (text, moment) => {
    expect(await parse(text, NOW, { zone: noZone })).toBe(moment);
  });

  it.each([
    ['07:00', '2027-01-16T06:00Z'],
    ['13:00', '2027-01-16T12:00Z'],
    ['13:01', '2027-01-15T12:01Z'],
    ['7 PM', '2027-01-15T18:00Z'],
    ['12:30am', '2027-01-15T23:30Z'],
    ['24:00', '2027-01-15T23:00Z'],
    ['2027-07-01T07:00', '2027-07-01T05:00Z'],
    ['today 07:00', '2027-01-15T06:00Z'],
    ['Tomorrow at 7pm', '2027-01-16T18:00Z'],
    ['Saturday 22:00', '2027-01-16T21:00Z'],
    ['fri 07:00', '2027-01-22T06:00Z'],
    ['2027-07-01', '2027-06-30T22:00Z'],
  ])('%s is read in the zone', async (text, moment) => {
    expect(await parse(text, NOW)).toBe(moment);
    await expect(parse(text, NOW, { zone: noZone })).rejects.toThrow('The zone was asked for.');
  });

  it('can point back', async () => {
    expect(await parse('2h', NOW, { direction: 'past' })).toBe('2027-01-15T10:00Z');
    expect(await parse('14:00', NOW, { direction: 'past' })).toBe('2027-01-14T13:00Z');
  });

  // Berlin skips from 02:00 to 03:00 on 28 March 2027, and repeats that hour on 31 October.
  it.each([
    ['07:00', '2027-03-27T21:00Z', '2027-03-28T05:00Z'],
    ['1d', '2027-03-27T21:00Z', '2027-03-28T21:00Z'],
    ['02:30', '2027-03-27T21:00Z', '2027-03-28T01:30Z'],
    ['07:00', '2027-10-30T20:00Z', '2027-10-31T06:00Z'],
    ['02:30', '2027-10-30T20:00Z', '2027-10-31T00:30Z'],
    ['02:30', '2027-10-31T00:45Z', '2027-10-31T01:30Z'],
    ['2027-10-31T02:30', NOW, '2027-10-31T00:30Z'],
  ])('%s at %s is right across daylight saving', async (text, now, moment) => {
    expect(await parse(text, now)).toBe(moment);
  });

  it.each([
    '',
    '7',
    '-2h',
    '2 fortnights',
    '25:00',
    'someday 07:00',
    '13pm',
    '7:60',
    '2027-02-30',
    '1/2/2027',
  ])("refuses '%s'", (text) => expect(parse(text, NOW)).rejects.toThrow("'at' must be a duration"));

  it('finds a clock time within the next 25 hours, showing that time or an hour later', () => {
    const zones = ['Europe/Berlin', 'America/Santiago', 'Pacific/Auckland', 'Asia/Kathmandu'];
    const nows = fc.integer({ min: Date.UTC(2027, 0), max: Date.UTC(2028, 0) });
    const property = fc.asyncProperty(
      fc.constantFrom(...zones),
      nows,
      fc.nat(23),
      async (timeZone, now, hour) => {
        const context = { name: 'at', now: new Date(now), zone: () => timeZone };
        const time = await parseTypedTime(`${hour}:10`, context);
        expect(+time - now).toBeGreaterThan(0);
        expect(+time - now).toBeLessThanOrEqual(25 * 3_600_000);
        const [hours, minutes] = time.toLocaleTimeString('en-GB', { timeZone }).split(':');
        expect([hour, hour + 1]).toContain(Number(hours));
        expect(minutes).toBe('10');
      },
    );
    return fc.assert(property, { seed: 17, numRuns: 60 });
  });
});
