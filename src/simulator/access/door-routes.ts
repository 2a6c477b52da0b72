import { omit } from 'es-toolkit/object';
import { type Fields, numberOf } from '../../common/json.js';
import type { Route, Row } from '../simulated-app.js';
import type { Activity } from './activity.js';
import { type AccessRecords, type Door, type DoorGroup, epochSeconds } from './records.js';
import { byId, failure, invalid, success } from './replies.js';
import { FLOOR } from './seed-building.js';

/** A rule without an end gets one that is decades away. */
const FAR_OFF = 3_600_000_000;

const READER_METHODS = {
  nfc: { enabled: 'yes' },
  pin_code: { enabled: 'yes', pin_code_shuffle: 'no' },
  touch_pass: { enabled: 'yes' },
  qr_code: { enabled: 'no' },
};

export function doorRoutes(records: AccessRecords, activity: Activity): Route[] {
  const show = (door: Door): Row => ({
    ...door,
    door_lock_relay_status: activity.isUnlocked(door) ? 'unlock' : 'lock',
  });
  const wired = (id: unknown): Door => {
    const door = byId(records.doors, id);
    if (!door.is_bind_hub) throw failure('CODE_OPERATION_FORBIDDEN', 'The door has no hub.');
    return door;
  };
  const topologyOf = (group: DoorGroup): Row => {
    const resources = group.resources.map((each) => ({
      ...each,
      name: byId(records.doors, each.id).name,
    }));
    return { ...omit(group, ['resources']), resource_topologies: [{ ...FLOOR, resources }] };
  };
  const shared = (): DoorGroup[] =>
    records.doorGroups.filter(({ name }) => !name.startsWith('visitor-'));

  return [
    { method: 'GET', path: '/doors', handle: () => success(records.doors.map(show)) },
    { method: 'GET', path: '/doors/settings/emergency', handle: () => success(records.emergency) },
    {
      method: 'PUT',
      path: '/doors/settings/emergency',
      handle({ body }) {
        const { lockdown, evacuation } = { ...records.emergency, ...body };
        if (lockdown && evacuation) throw invalid();
        records.emergency = { lockdown, evacuation };
        for (const door of records.doors) activity.announce(door);
        return success('success');
      },
    },
    {
      method: 'GET',
      path: '/doors/:id',
      handle: ({ params }) => success(show(byId(records.doors, params.id))),
    },
    {
      method: 'PUT',
      path: '/doors/:id/unlock',
      handle({ params }) {
        activity.unlock(wired(params.id));
        return success('success');
      },
    },
    {
      method: 'GET',
      path: '/doors/:id/lock_rule',
      handle: ({ params }) => success(activity.ruleOf(byId(records.doors, params.id))),
    },
    {
      method: 'PUT',
      path: '/doors/:id/lock_rule',
      handle({ params, body }) {
        const door = wired(params.id);
        applyRule(records, door.id, body);
        activity.announce(door);
        return success('success');
      },
    },
    {
      method: 'GET',
      path: '/door_groups',
      handle: () => success(shared().filter(({ type }) => type === 'access')),
    },
    {
      method: 'GET',
      path: '/door_groups/topology',
      handle: () => success(shared().map(topologyOf)),
    },
    {
      method: 'GET',
      path: '/door_groups/:id',
      handle: ({ params }) => success(byId(records.doorGroups, params.id)),
    },
    {
      method: 'GET',
      path: '/devices',
      handle() {
        const byDoor = records.doors.map(({ id }) =>
          records.devices.filter(({ location_id }) => location_id === id),
        );
        return success(byDoor.filter((devices) => devices.length > 0));
      },
    },
    {
      method: 'GET',
      path: '/devices/:id/settings',
      handle: ({ params }) =>
        success({ device_id: byId(records.devices, params.id).id, access_methods: READER_METHODS }),
    },
  ];
}

function applyRule(
  { lockRules, unlockSchedules }: AccessRecords,
  doorId: string,
  { type, interval }: Fields,
): void {
  const minutes = numberOf(interval) ?? 0;
  if (type === 'keep_lock' || type === 'keep_unlock') {
    lockRules[doorId] = { type, ended_time: FAR_OFF };
  } else if (type === 'custom' && minutes > 0) {
    lockRules[doorId] = { type, ended_time: epochSeconds() + minutes * 60 };
  } else if (type === 'reset') {
    if (lockRules[doorId]?.type !== 'lock_early') delete lockRules[doorId];
  } else if (type === 'lock_early' || type === 'lock_now') {
    lockRules[doorId] = { type: 'lock_early', ended_time: unlockSchedules[doorId] ?? 0 };
  } else {
    throw invalid();
  }
}
