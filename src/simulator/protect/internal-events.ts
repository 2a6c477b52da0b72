import { fieldsIn, numberOf, recordsIn, textOf } from '../../common/json.js';
import { route } from '../routes.js';
import type { Route, Row } from '../simulated-app.js';
import { picture } from './picture.js';
import { notFound, recordOf } from './records.js';
import type { ProtectState } from './state.js';

const LABEL_GROUPS = {
  smartDetectType: 'smartDetectTypes',
  color: 'colors',
  vehicleType: 'vehicleTypes',
};

const objectsOf = (event: Row): string[] => event.smartDetectTypes as string[];
const sightings = (event: Row): Row[] => recordsIn(fieldsIn(event.metadata).detectedThumbnails);

function labelsOf(event: Row): string[] {
  const attributes = sightings(event).flatMap((seen) => Object.entries(fieldsIn(seen.attributes)));
  return [
    `camera:${textOf(event.camera)}`,
    ...objectsOf(event).map((object) => `smartDetectType:${object}`),
    ...attributes.map(([name, value]) => `${name}:${textOf((value as Row).val)}`),
  ];
}

export function eventRoutes({ events, cameras }: ProtectState): Route[] {
  const page = (query: URLSearchParams, wanted: (event: Row) => boolean): Row[] => {
    const number = (name: string, otherwise: number): number =>
      numberOf(query.get(name)) ?? otherwise;
    const [from, to, offset] = [number('start', 0), number('end', Infinity), number('offset', 0)];
    const found = events
      .filter((event) => Number(event.start) >= from && Number(event.start) <= to && wanted(event))
      .sort((a, b) => Number(a.start) - Number(b.start));
    if (query.get('orderDirection') === 'DESC') found.reverse();
    return found.slice(offset, offset + number('limit', Infinity));
  };
  const anyOf = (wanted: string[], held: unknown[]): boolean =>
    wanted.length === 0 || wanted.some((value) => held.includes(value));

  const handlers: Record<string, Route['handle']> = {
    '/events': ({ query }) =>
      page(
        query,
        (event) =>
          anyOf(query.getAll('types'), [event.type]) &&
          anyOf(query.getAll('smartDetectTypes'), objectsOf(event)),
      ),
    '/events/:id': (request) => recordOf(events, request),
    '/events/:id/thumbnail'(request) {
      const event = recordOf(events, request);
      const camera = cameras.find(({ id }) => id === event.camera);
      // The picture is made when the event ends.
      if (!camera || !event.end) throw notFound();
      return picture(camera, objectsOf(event).length > 0 ? objectsOf(event) : ['person']);
    },
    '/events/:id/smartDetectTrack'(request) {
      const event = recordOf(events, request);
      const payload = objectsOf(event).map((objectType, id) => {
        return { id, objectType, timestamp: event.start, confidence: event.score };
      });
      return { id: event.id, payload };
    },
    '/detection-search': ({ query }) => ({
      events: page(
        query,
        (event) =>
          Number(event.score) >= Number(query.get('minConfidence')) &&
          query.getAll('labels').every((label) => labelsOf(event).includes(label)),
      ),
    }),
    '/detection-search/labels'() {
      const labels = [...new Set(events.flatMap(labelsOf))];
      const groups = Object.entries(LABEL_GROUPS).map(([prefix, group]) => {
        const values = labels.filter((label) => label.startsWith(`${prefix}:`));
        return [group, values.map((value) => ({ label: value.slice(prefix.length + 1), value }))];
      });
      return Object.fromEntries(groups) as Row;
    },
  };
  return Object.entries(handlers).map(([path, handle]) => route('GET', path, handle));
}
