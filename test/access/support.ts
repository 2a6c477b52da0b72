import type { TestServer } from '../../src/testing/index.js';
import doorCases from './write-cases/doors.js';
import peopleCases from './write-cases/people.js';

export const WRITES = { MCP_UNIFI_ACCESS_WRITES: 'true' };
export const writeCases = [...doorCases, ...peopleCases];

export const accessOf = (server: TestServer) => server.simulator.state.access;

export const pluck = (rows: any[], key: string) => rows.map((row) => row[key]);

/** Calls every reading tool for every record, and returns all that they showed. */
export async function readEverything(server: TestServer) {
  const shown: unknown[] = [];
  for (const [list, ...details] of [
    ['list_doors', 'get_door door_id', 'get_door_lock_rule door_id'],
    ['list_access_policies', 'get_access_policy policy_id'],
    ['list_access_schedules', 'get_access_schedule schedule_id'],
    ['list_holiday_groups', 'get_holiday_group group_id'],
    ['list_credentials', 'get_credential credential_id'],
    ['list_visitors', 'get_visitor visitor_id'],
    ['list_access_users', 'get_access_user user_id'],
    ['list_access_user_groups', 'get_access_user_group group_id'],
    ['list_access_devices', 'get_access_device device_id'],
    ['list_door_groups'],
    ['list_access_webhooks'],
    ['list_access_events'],
    ['get_recent_access_events'],
    ['list_failed_access_attempts'],
  ]) {
    const rows = await server.run(list!, { fields: ['*'] });
    shown.push(rows);
    for (const [tool, argument] of details.map((detail) => detail.split(' '))) {
      for (const { id } of rows) shown.push(await server.run(tool!, { [argument!]: id }));
    }
  }
  for (const tool of [
    'audit_expiring_credentials',
    'summarize_access_activity',
    'get_door_emergency',
    'get_access_system_info',
  ]) {
    shown.push(await server.run(tool));
  }
  return shown;
}
