import { omit } from 'es-toolkit/object';
import { numberOf, recordsIn, textOf } from '../../common/json.js';
import { picture } from '../protect/picture.js';
import { route } from '../routes.js';
import type { Route, Row } from '../simulated-app.js';
import type { AccessRecords } from './records.js';
import { byId, found, invalid, pageOf, success } from './replies.js';

const SCHEDULES = '/access_policies/schedules';
const HOLIDAY_GROUPS = '/access_policies/holiday_groups';

/** What this server only ever reads. */
export function reportRoutes(records: AccessRecords): Route[] {
  const captureOf = (id: unknown): Row =>
    found(
      records.log
        .flatMap(({ _source }) => recordsIn(_source.target))
        .find((target) => target.type === 'activities_resource' && target.id === id),
    );
  return [
    route('GET', '/system/logs/resource/:id', ({ params }) => {
      const id = textOf(captureOf(params.id).id);
      return success({
        video_record: `/activities_resource/video/${id}.mp4`,
        video_record_thumbnail: `/activities_resource/thumbnail/${id}.jpg`,
      });
    }),
    route('GET', '/system/static/activities_resource/thumbnail/:file', ({ params }) =>
      picture(captureOf(params.file?.replace(/\.jpg$/, '')), ['person']),
    ),
    route('GET', '/access_policies', () => success(records.policies)),
    route('GET', SCHEDULES, () =>
      success(records.schedules.map((each) => omit(each, ['weekly', 'holiday_schedule']))),
    ),
    route('GET', `${SCHEDULES}/:id`, ({ params }) => success(byId(records.schedules, params.id))),
    route('GET', HOLIDAY_GROUPS, () =>
      success(
        records.holidayGroups.map(({ holidays, ...group }) => ({
          ...group,
          count: recordsIn(holidays).length,
        })),
      ),
    ),
    route('GET', `${HOLIDAY_GROUPS}/:id`, ({ params }) =>
      success(byId(records.holidayGroups, params.id)),
    ),
    route('GET', '/webhooks/endpoints', () => success(records.webhooks)),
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
