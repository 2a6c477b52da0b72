import { type ControllerInfo, type EventSocket, pathSegment } from '../../../../index.js';

/** Where a site's events and updates come from. The socket takes no API key. */
export function siteSocket({ site }: ControllerInfo): Omit<EventSocket, 'parse'> {
  const path = `/wss/s/${pathSegment(site)}/events`;
  return { app: 'network', path, options: { credential: 'login' } };
}
