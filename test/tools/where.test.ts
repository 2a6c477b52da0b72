import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ToolError } from '../../src/common/errors.js';
import { whereTest } from '../../src/tools/exit/query.js';
import { parseSort, parseWhere } from '../../src/tools/exit/where.js';

const now = new Date('2027-01-02T12:00Z');
const rows = [
  {
    id: 'a',
    name: "Maya's, old",
    signal: -80,
    essid: 'Staff',
    seen: now.getTime() / 1000,
    v: '7.10.1',
  },
  {
    id: 'b',
    name: 'R and D',
    signal: '-60',
    essid: 'Guest',
    seen: '2027-01-01T08:00Z',
    v: '7.9.0',
  },
  {
    id: 'c',
    mac: 'aa:bb:cc:00:11:22',
    wired: true,
    ports: [{ vlan: 10 }, { vlan: 20 }],
    essid: '',
  },
];
const idsFor = async (where) => {
  const text = typeof where === 'string' ? where : JSON.stringify(where);
  const test = await whereTest(parseWhere(text), { now, direction: 'past', zone: () => 'UTC' });
  return rows
    .filter(test)
    .map(({ id }) => id)
    .join('');
};

it.each<[unknown, string]>([
  ['essid=staff', 'a'],
  ['essid = Staff|Guest', 'ab'],
  ['essid in [Staff, "Guest"] AND signal < -70', 'a'],
  ['essid != Staff', 'bc'],
  ['signal>-70', 'b'],
  ['signal<=-60, essid present,', 'ab'],
  ['essid absent', 'c'],
  ['wired=false', 'ab'],
  ['wired=yes', 'c'],
  ['mac=AABB.CC00.1122', 'c'],
  ['ports.vlan=20', 'c'],
  [`name="Maya's, old"`, 'a'],
  ['name=R and D', 'b'],
  ['v<7.10.0', 'b'],
  ['seen=yesterday', 'b'],
  ['seen>yesterday', 'ab'],
  ['seen<2h', 'b'],
  [{ essid: ['Staff', 'Guest'], signal: { lt: -70 } }, 'a'],
  [{ signal: { present: false } }, 'c'],
  [[{ field: 'signal', op: 'gt', value: -70 }], 'b'],
])('%j keeps %s', async (where, ids) => expect(await idsFor(where)).toBe(ids));

it.each<[unknown, RegExp]>([
  ['essid=Staff,Guest', /cannot read 'Guest'/],
  ['essid=Staff or essid=Guest', /one comparison/],
  ['signal<-70dBm', /with a number/],
  ['seen>whenever', /'seen' must be a day/],
  [{ name: { like: 'M' } }, /no test 'like'/],
  ['{"a":', /not valid JSON/],
  ['a=1,'.repeat(17), /at most 16/],
])('%j is an error, not an empty list', (where, message) =>
  expect(idsFor(where)).rejects.toThrow(message),
);

it('reads a sort in its usual spellings', () => {
  const keys = [
    { field: 'wan-rx_bytes', descending: true },
    { field: 'name', descending: false },
  ];
  for (const text of [
    '-wan-rx_bytes,name',
    'wan-rx_bytes DESC, name asc',
    '["-wan-rx_bytes","name"]',
  ])
    expect(parseSort(text)).toEqual(keys);
});

it('gives rows or a clear error for any text', async () => {
  const piece = fc.constantFrom(
    ...'signal seen __proto__ = < | , " [ ] { } . 1'.split(' '),
    ' and ',
  );
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    const ids = await idsFor(pieces.join('')).catch((error) => error);
    return typeof ids === 'string' || ids instanceof ToolError;
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
