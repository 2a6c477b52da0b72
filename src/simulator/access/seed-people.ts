import { objectId } from '../ids.js';
import { DAY, epochSeconds } from '../time.js';
import type { AccessRecords, Card, Pass, Person, User, Visitor } from './records.js';
import { groupRef, idOf } from './seed-building.js';

function person(name: string, status: string, hasPin: boolean): Person {
  const [first_name = '', last_name = ''] = name.split(' ');
  const pin_code = hasPin ? { token: objectId(`PIN of ${name}`) } : null;
  return { id: idOf(name), first_name, last_name, status, pin_code, license_plates: [] };
}

function user(name: string, employee_number: string, status: string, policies: string[]): User {
  return {
    ...person(name, status, status === 'ACTIVE'),
    user_email: `${name.toLowerCase().replace(' ', '.')}@example.com`,
    employee_number,
    onboard_time: 0,
    access_policy_ids: policies.map(idOf),
  };
}

function visitor(name: string, status: string, firstDay: number, lastDay: number): Visitor {
  return {
    ...person(name, status, true),
    email: `${name.toLowerCase().replace(' ', '.')}@example.org`,
    mobile_phone: '',
    visitor_company: 'Example Cooling',
    remarks: '',
    visit_reason: 'Business',
    inviter_id: idOf('Maya Okafor'),
    inviter_name: 'Maya Okafor',
    start_time: epochSeconds() + firstDay * DAY,
    end_time: epochSeconds() + lastDay * DAY,
    resources: [groupRef('Entrances')],
  };
}

function card(holder: string, index: number): Card {
  const display_id = String(731_001 + index);
  return {
    token: objectId(`card ${display_id}`),
    display_id,
    note: display_id,
    alias: '',
    card_type: 'ua_card',
    user_id: holder && idOf(holder),
  };
}

function pass(holder: string, status: string, devices: string[]): Pass {
  return {
    id: idOf(`pass of ${holder}`),
    card_id: objectId(`pass of ${holder}`)
      .slice(0, 16)
      .toUpperCase()
      .replace(/.{4}(?!$)/g, '$&-'),
    card_name: '',
    status,
    user_id: idOf(holder),
    activated_at: {},
    expired_at: {},
    bundles: devices.map((device_name) => ({
      bundle_id: idOf(device_name),
      bundle_status: 'ACTIVE',
      device_name,
      source: 'apple',
    })),
  };
}

export function seedPeople(): Pick<
  AccessRecords,
  'users' | 'userGroups' | 'visitors' | 'cards' | 'passes'
> {
  return {
    users: [
      user('Maya Okafor', 'E-001', 'ACTIVE', ['Administrators']),
      user('Jonas Lindqvist', 'E-014', 'ACTIVE', ['IT']),
      user('Priya Raman', 'E-022', 'ACTIVE', []),
      user('Tom Becker', 'E-009', 'DEACTIVATED', []),
      user('Ana Duarte', 'E-031', 'PENDING', []),
    ],
    userGroups: [
      {
        id: idOf('Employees'),
        name: 'Employees',
        full_name: 'Employees',
        up_id: '',
        up_ids: [],
        access_policy_ids: [idOf('Staff')],
        user_ids: ['Jonas Lindqvist', 'Priya Raman', 'Ana Duarte'].map(idOf),
      },
    ],
    visitors: [
      visitor('Sam Whitlock', 'VISITING', -1, 5.5),
      visitor('Lena Moreau', 'UPCOMING', 40, 41.5),
      visitor('Omar Haddad', 'VISITED', -4, -3.5),
    ],
    cards: ['Maya Okafor', 'Jonas Lindqvist', 'Priya Raman', 'Sam Whitlock', ''].map(card),
    passes: [pass('Maya Okafor', 'ACTIVE', ['Work iPhone']), pass('Priya Raman', 'PENDING', [])],
  };
}
