import { recordsIn, textOf } from '../../../common/json.js';
import { uuid } from '../../ids.js';
import type { Row } from '../../simulated-app.js';
import type { SiteRoute } from '../site-routes.js';
import type { Site } from '../site.js';
import { page } from './page.js';
import { integrationId } from './view.js';

function lagsOf(site: Site): Row[] {
  return site.rows('device').flatMap((device) =>
    recordsIn(device.port_overrides)
      .filter(({ op_mode }) => op_mode === 'aggregate')
      .map(({ port_idx, aggregate_members }) => ({
        type: 'LOCAL',
        id: uuid(textOf(device.mac) + textOf(port_idx)),
        members: [{ deviceId: integrationId(device), portIdxs: aggregate_members }],
        metadata: { origin: 'USER_DEFINED' },
      })),
  );
}

/** Stacks and MC-LAG domains are tables in the Integration API's own form, empty at the start. */
export const switchingRoutes: SiteRoute[] = [
  ['GET', 'switching/lags', (site, request) => page(request, lagsOf(site), (lag) => lag)],
  ...['switch-stacks', 'mc-lag-domains'].map((table): SiteRoute => [
    'GET',
    `switching/${table}`,
    (site, request) => page(request, site.rows(table), (group) => group),
  ]),
];
