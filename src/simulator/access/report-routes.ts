import { omit } from 'es-toolkit/object';
import { numberOf, recordsIn } from '../../common/json.js';
import type { Route } from '../simulated-app.js';
import type { AccessRecords } from './records.js';
import { byId, invalid, pageOf, success } from './replies.js';

const SCHEDULES = '/access_policies/schedules';
const HOLIDAY_GROUPS = '/access_policies/holiday_groups';

/** What this server only ever reads. */
export function reportRoutes(records: AccessRecords): Route[] {
  return [
    { method: 'GET', path: '/access_policies', handle: () => success(records.policies) },
    {
      method: 'GET',
      path: SCHEDULES,
      handle: () =>
        success(records.schedules.map((each) => omit(each, ['weekly', 'holiday_schedule']))),
    },
    {
      method: 'GET',
      path: `${SCHEDULES}/:id`,
      handle: ({ params }) => success(byId(records.schedules, params.id)),
    },
    {
      method: 'GET',
      path: HOLIDAY_GROUPS,
      handle: () =>
        success(
          records.holidayGroups.map(({ holidays, ...group }) => ({
            ...group,
            count: recordsIn(holidays).length,
          })),
        ),
    },
    {
      method: 'GET',
      path: `${HOLIDAY_GROUPS}/:id`,
      handle: ({ params }) => success(byId(records.holidayGroups, params.id)),
    },
    { method: 'GET', path: '/webhooks/endpoints', handle: () => success(records.webhooks) },
    {
      method: 'POST',
      path: '/system/logs',
      search: true,
      handle(request) {
        const { topic, since, until } = request.body;
        if (!topic) throw invalid();
        const entries = topic === 'door_openings' || topic === 'all' ? records.log : [];
        const hits = entries.filter(({ _source }) => {
          const seconds = Math.floor(_source.event.published / 1000);
          return seconds >= (numberOf(since) ?? 0) && seconds <= (numberOf(until) ?? Infinity);
        });
        const { rows, pagination } = pageOf(hits, request);
        return success({ hits: rows, page: pagination.page_num, total: pagination.total });
      },
    },
  ];
}
