import { objectId, uuid } from '../ids.js';
import type { AccessRecords, Device, Door, DoorGroup, Named, Resource } from './records.js';

export const idOf = (name: string): string => uuid(`access ${name}`);

export const FLOOR = { id: idOf('Ground Floor'), name: 'Ground Floor', type: 'floor' };

const WIRED = ['Front Door', 'Server Room', 'Loading Dock'];
const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday'];

const doorRef = (name: string): Resource => ({ id: idOf(name), type: 'door' });
export const groupRef = (name: string): Resource => ({ id: idOf(name), type: 'door_group' });

function door(name: string, position: string): Door {
  return {
    id: idOf(name),
    name,
    full_name: `Head Office - ${FLOOR.name} - ${name}`,
    floor_id: FLOOR.id,
    type: 'door',
    is_bind_hub: WIRED.includes(name),
    door_position_status: position,
    extras: {},
  };
}

function devicesAt(doorName: string): Device[] {
  const device = (role: string, type: string, capabilities: string[], hubId = ''): Device => ({
    id: `02${objectId(doorName + role).slice(0, 10)}`,
    name: `${doorName} ${role}`,
    alias: '',
    type,
    capabilities,
    connected_uah_id: hubId,
    location_id: idOf(doorName),
    is_adopted: true,
    is_managed: true,
    is_connected: true,
    is_online: true,
  });
  const hub = device('Hub', 'UAH-DOOR', ['is_hub', 'emergency_settings', 'unlock_schedule']);
  const reader = device('Reader', 'UA-G2-PRO', ['is_reader', 'nfc', 'pin_code'], hub.id);
  const works = doorName !== 'Loading Dock';
  return [hub, { ...reader, is_online: works, is_connected: works }];
}

function doorGroup(name: string, type: DoorGroup['type'], doors: string[]): DoorGroup {
  return { id: idOf(name), name, type, resources: doors.map(doorRef) };
}

function schedule(name: string, days: string[], start_time: string, end_time: string): Named {
  const hours = (day: string): unknown[] => (days.includes(day) ? [{ start_time, end_time }] : []);
  return {
    id: idOf(name),
    name,
    type: 'access',
    is_default: days.length === 7,
    holiday_group_id: idOf('Public Holidays'),
    weekly: Object.fromEntries([...WEEKDAYS, 'saturday', 'sunday'].map((day) => [day, hours(day)])),
    holiday_schedule: [],
  };
}

function policy(name: string, scheduleName: string, resources: Resource[]): Named {
  return { id: idOf(name), name, resources, schedule_id: idOf(scheduleName) };
}

function holiday(name: string, from: string, to: string): Named {
  const [start_time, end_time] = [from, to].map((day) => `${day} 00:00:00z`);
  return { id: idOf(name), name, description: '', repeat: true, start_time, end_time };
}

export function seedBuilding(): Pick<
  AccessRecords,
  'doors' | 'doorGroups' | 'devices' | 'policies' | 'schedules' | 'holidayGroups' | 'webhooks'
> {
  return {
    doors: [
      door('Front Door', 'close'),
      door('Server Room', 'close'),
      door('Loading Dock', 'open'),
      door('Roof Hatch', 'none'),
    ],
    doorGroups: [
      doorGroup('Head Office', 'building', [...WIRED, 'Roof Hatch']),
      doorGroup('Entrances', 'access', ['Front Door', 'Loading Dock']),
    ],
    devices: WIRED.flatMap(devicesAt),
    policies: [
      policy('Administrators', 'Always Access', [groupRef('Head Office')]),
      policy('Staff', 'Office Hours', [groupRef('Entrances')]),
      policy('IT', 'Always Access', [doorRef('Server Room')]),
    ],
    schedules: [
      schedule('Always Access', [...WEEKDAYS, 'saturday', 'sunday'], '00:00:00', '23:59:59'),
      schedule('Office Hours', WEEKDAYS, '07:00:00', '19:00:59'),
    ],
    holidayGroups: [
      {
        id: idOf('Public Holidays'),
        name: 'Public Holidays',
        description: '',
        is_default: true,
        holidays: [
          holiday('New Year', '2026-01-01', '2026-01-02'),
          holiday('Christmas', '2026-12-25', '2026-12-27'),
        ],
      },
    ],
    webhooks: [
      {
        id: idOf('Reception display'),
        name: 'Reception display',
        endpoint: `https://reception.example.com/hooks/${objectId('hook path')}`,
        events: ['access.doorbell.incoming'],
        secret: objectId('hook secret'),
      },
    ],
  };
}
