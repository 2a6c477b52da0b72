import { type Fields, itemsIn, recordsIn } from '../../../index.js';
import { type AccessClient, ifAvailable } from '../access-client.js';
import { idsOf, type Listing } from '../listing.js';
import { readUsers } from '../users/people.js';

export const POLICIES_PATH = '/access_policies';
export const SCHEDULES_PATH = `${POLICIES_PATH}/schedules`;
export const HOLIDAY_GROUPS_PATH = `${POLICIES_PATH}/holiday_groups`;

export async function readPolicies(access: AccessClient): Promise<Listing> {
  const [policies, schedules, users] = await Promise.all([
    access.list(POLICIES_PATH),
    ifAvailable(access.list(SCHEDULES_PATH)),
    ifAvailable(readUsers(access)),
  ]);
  const holders = users && holdersByPolicy(users.rows);
  const rows = policies.map((policy) => {
    const resources = recordsIn(policy.resources);
    return {
      type: null,
      credential_types: null,
      active: null,
      ...policy,
      schedule: schedules?.find(({ id }) => id === policy.schedule_id)?.name ?? null,
      door_group_ids: idsOf(resources.filter(({ type }) => type === 'door_group')),
      door_ids: idsOf(resources.filter(({ type }) => type === 'door')),
      user_ids: holders ? (holders.get(policy.id) ?? []) : null,
    };
  });
  return { rows, gaps: users?.gaps.map((gap) => `user_ids may lack some users. ${gap}`) ?? [] };
}

function holdersByPolicy(users: readonly Fields[]): Map<unknown, unknown[]> {
  const holders = new Map<unknown, unknown[]>();
  for (const { id, access_policy_ids: policyIds } of users) {
    for (const policyId of itemsIn(policyIds)) {
      const ids = holders.get(policyId) ?? [];
      ids.push(id);
      holders.set(policyId, ids);
    }
  }
  return holders;
}
