import { numberOf } from '../../../common/json.js';
import { Answer, type Row } from '../../simulated-app.js';
import { makeVouchers } from '../operations/hotspot.js';
import type { SiteRoute } from '../site-routes.js';
import { page } from './page.js';
import { byId, demand, integrationId, showMapped, storeMapped } from './view.js';

const PATH = 'hotspot/vouchers';

const SHOWN = {
  code: 'code',
  duration: 'timeLimitMinutes',
  used: 'authorizedGuestCount',
  qos_usage_quota: 'dataUsageLimitMBytes',
  qos_rate_max_down: 'rxRateLimitKbps',
  qos_rate_max_up: 'txRateLimitKbps',
};

const ORDERED = {
  n: 'count',
  note: 'name',
  expire: 'timeLimitMinutes',
  bytes: 'dataUsageLimitMBytes',
  down: 'rxRateLimitKbps',
  up: 'txRateLimitKbps',
};

function show(voucher: Row): Row {
  const dateOf = (seconds: unknown): Date | undefined =>
    seconds ? new Date(Number(seconds) * 1000) : undefined;
  return {
    id: integrationId(voucher),
    name: voucher.note ?? '',
    ...showMapped(voucher, SHOWN),
    authorizedGuestLimit: voucher.quota || undefined,
    createdAt: dateOf(voucher.create_time),
    activatedAt: dateOf(voucher.start_time),
    expiresAt: dateOf(voucher.end_time),
    expired: (numberOf(voucher.end_time) ?? Infinity) * 1000 <= Date.now(),
  };
}

export const voucherRoutes: SiteRoute[] = [
  ['GET', PATH, (site, request) => page(request, site.rows('voucher'), show)],
  ['GET', `${PATH}/:id`, (site, request) => show(byId(site.rows('voucher'), request))],
  [
    'POST',
    PATH,
    (site, { body }) => {
      demand(body, ['name', 'timeLimitMinutes']);
      const order = { ...storeMapped(body, ORDERED), quota: body.authorizedGuestLimit ?? 0 };
      return new Answer(201, { vouchers: makeVouchers(site, order).map(show) });
    },
  ],
  [
    'DELETE',
    `${PATH}/:id`,
    (site, request) => {
      site.remove('voucher', byId(site.rows('voucher'), request));
      return { vouchersDeleted: 1 };
    },
  ],
];
