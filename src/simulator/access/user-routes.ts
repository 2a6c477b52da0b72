import { omit } from 'es-toolkit/object';
import type { Fields } from '../../common/json.js';
import { route } from '../routes.js';
import type { Route, Row, SimulatedRequest } from '../simulated-app.js';
import { cardsHeldBy } from './credential-routes.js';
import { type AccessRecords, fullName, type Named, type User } from './records.js';
import { byId, invalid, paged, success } from './replies.js';

export function userRoutes(records: AccessRecords): Route[] {
  const policiesWith = (ids: string[]): Named[] =>
    records.policies.filter(({ id }) => ids.includes(id));
  const show = (user: User, { query }: SimulatedRequest): Row => ({
    ...omit(user, ['access_policy_ids']),
    nfc_cards: cardsHeldBy(records, user),
    touch_pass: records.passes.find(({ user_id }) => user_id === user.id),
    ...(query.get('expand[]') === 'access_policy' && {
      access_policy_ids: user.access_policy_ids,
      access_policies: policiesWith(user.access_policy_ids),
    }),
  });
  const assign = (
    assignee: { access_policy_ids: string[] },
    { access_policy_ids: ids }: Fields,
  ): Row => {
    if (!Array.isArray(ids)) throw invalid();
    assignee.access_policy_ids = ids.map((id) => byId(records.policies, id).id).sort();
    return success();
  };

  return [
    route('GET', '/users', (request) =>
      paged(records.users, request, (user) => show(user, request)),
    ),
    route('GET', '/users/:id', (request) =>
      success(show(byId(records.users, request.params.id), request)),
    ),
    route('PUT', '/users/:id', ({ params, body: { status } }) => {
      const user = byId(records.users, params.id);
      if (status === 'ACTIVE' || status === 'DEACTIVATED') user.status = status;
      else if (status !== undefined) throw invalid();
      return success();
    }),
    route('GET', '/users/:id/access_policies', ({ params, query }) => {
      const user = byId(records.users, params.id);
      const inherits = query.get('only_user_policies') !== 'true';
      const groups = records.userGroups.filter(
        ({ user_ids }) => inherits && user_ids.includes(user.id),
      );
      return success(policiesWith([user, ...groups].flatMap((each) => each.access_policy_ids)));
    }),
    route('PUT', '/users/:id/access_policies', ({ params, body }) =>
      assign(byId(records.users, params.id), body),
    ),
    route('GET', '/user_groups', () =>
      success(records.userGroups.map((group) => omit(group, ['user_ids', 'access_policy_ids']))),
    ),
    route('GET', '/user_groups/:id/users/all', ({ params }) => {
      const members = byId(records.userGroups, params.id).user_ids.map((id) =>
        byId(records.users, id),
      );
      return success(
        members.map((user) => ({
          ...omit(user, ['pin_code', 'access_policy_ids']),
          full_name: fullName(user),
        })),
      );
    }),
    route('GET', '/user_groups/:id/access_policies', ({ params }) =>
      success(policiesWith(byId(records.userGroups, params.id).access_policy_ids)),
    ),
    route('PUT', '/user_groups/:id/access_policies', ({ params, body }) =>
      assign(byId(records.userGroups, params.id), body),
    ),
  ];
}
