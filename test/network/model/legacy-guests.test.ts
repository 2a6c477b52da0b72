import { expect, it } from 'vitest';
import { decodeSite } from '../../../src/modules/network/model/index.js';
import { answer, lan } from './support.js';

const network = (name: string, n: number, purpose: string) =>
  lan(name, n, { purpose, ipv6_interface_type: 'static', ipv6_subnet: `2001:db8:${n}::1/64` });
const site = decodeSite({
  networks: [
    network('staff', 1, 'corporate'),
    network('cafe', 2, 'guest'),
    network('hotel', 3, 'guest'),
  ],
});

it.for([
  ['10.0.2.5', '10.0.3.5', 'blocked by Block Guests From Inner Networks'],
  ['2001:db8:2::5', '2001:db8:1::5', 'blocked by Block Guests From Inner Networks'],
  ['2001:db8:2::5', '2001:db8:3::5', 'allowed'],
] as const)('with legacy rules, guest %s to %s is %s', ([from, to, expected]) => {
  expect(answer(site, from, to, 'tcp/443')).toBe(expected);
});
