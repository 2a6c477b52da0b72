import { orderBy, uniqBy } from 'es-toolkit/array';
import { pick } from 'es-toolkit/object';
import { type Fields, numberOf, textOf } from '../../../index.js';
import { classic, clientImpact, given, type Resource, type SiteApi } from '../core/index.js';
import { YEAR_HOURS } from './pass.args.js';

/** Each guest's current authorization, named by its MAC. */
export const guestPasses: Resource = {
  type: 'guest',
  noun: 'authorized guest',
  at: {
    ...classic('stat/guest'),
    list: currentPasses,
    read: undefined,
    create: async (site, fields) =>
      textOf((await site.send('classic', 'POST', 'cmd/stamgr', commandFor(fields)))._id),
    remove: (site, { mac }) =>
      site.send('classic', 'POST', 'cmd/stamgr', { cmd: 'unauthorize-guest', mac }),
  },
  tools: { create: 'authorize_guest', delete: 'unauthorize_guest' },
  summary: [
    '_id',
    'mac',
    'authorized_by',
    'start',
    'end',
    'qos_rate_max_down',
    'qos_rate_max_up',
    'qos_usage_quota',
  ],
  nameOf: (pass) => textOf(pass.mac),
  irreversible: { delete: 'An authorization that has ended cannot be resumed; grant a new one.' },
  impact: ({ site, before, after }) =>
    clientImpact(
      site,
      (client) => client.mac === (after ?? before)?.mac,
      !after && 'This server runs on that guest.',
    ),
};

async function currentPasses(site: SiteApi): Promise<Fields[]> {
  const passes = await site.classic('stat/guest', { within: YEAR_HOURS });
  const current = passes.filter(
    ({ expired, end }) => !(expired ?? (numberOf(end) ?? 0) * 1000 <= Date.now()),
  );
  const latest = uniqBy(orderBy(current, ['start'], ['desc']), ({ mac }) => mac);
  // The rest is counters, which no plan may hold, and the code of the voucher that was used.
  return latest.map((pass) => ({
    ...pick(pass, guestPasses.summary),
    minutes: Math.round((Number(pass.end) - Number(pass.start)) / 60),
  }));
}

function commandFor(pass: Fields): Fields {
  return given({
    cmd: 'authorize-guest',
    mac: pass.mac,
    minutes: pass.minutes,
    down: pass.qos_rate_max_down,
    up: pass.qos_rate_max_up,
    bytes: pass.qos_usage_quota,
  });
}
