import { hash } from 'node:crypto';
import { uniq } from 'es-toolkit/array';
import { mapValues, pickBy } from 'es-toolkit/object';
import { type AccessChange, inTurns, takeTurns } from '../../../../internal.js';
import type { Place } from '../../model/difference/places.js';
import { macsIn } from '../../model/difference/rules.js';
import { SiteDifference } from '../../model/difference/difference.js';
import { type Ranges, rulesOf, union } from '../../model/index.js';
import type { SiteView } from '../site/site-view.js';
import { withVerdicts } from './cell-verdicts.js';
import { changedCellsOf } from './changed-cells.js';
import { conditionsOf, exposureOf } from './conditions.js';
import { type AccessEntry, mergeDifferences, servicesKey } from './merge.js';
import { differencesOf, isHosts, type Views } from './places.js';
import { sentencesOf } from './sentences.js';
import { unplacedSentences, withoutUnplaced } from './unplaced-clients.js';

export function differenceOf({ before, after }: Views): SiteDifference {
  return new SiteDifference({ before: before.model, after: after.model });
}

/** What opens and closes from one state of a site to another. It reads nothing. */
export async function accessChangeOf(
  views: Views,
  difference = differenceOf(views),
): Promise<AccessChange> {
  const entries = await entriesOf(views, difference);
  if (entries.length === 0) return { opens: [], closes: [] };
  const placed = withoutUnplaced(entries);
  const lists = mapValues({ opens: /^opens/, closes: /^closes/, unknown: /^may/ }, (pattern) =>
    sentencesOf(
      views,
      placed.filter(({ direction }) => pattern.test(direction)),
    ),
  );
  const leftOut = pickBy(
    mapValues(lists, (list) => list.leftOut),
    (count) => count > 0,
  );
  await takeTurns();
  const conditions = conditionsOf(views.before.model, entries);
  const cells = await withVerdicts(views, changedCellsOf(views, entries), entries);
  return {
    opens: [...lists.opens.shown, ...unplacedSentences(entries, 'opens')],
    closes: [...lists.closes.shown, ...unplacedSentences(entries, 'closes')],
    unknown: lists.unknown.shown.length > 0 ? lists.unknown.shown : undefined,
    left_out: Object.keys(leftOut).length > 0 ? leftOut : undefined,
    conditions: conditions.length > 0 ? conditions : undefined,
    exposes: await inTurns(exposureOf(views.after.model, entries)),
    cells: cells.length > 0 ? cells : undefined,
    fingerprint: await fingerprintOf(views, entries),
  };
}

async function entriesOf(views: Views, difference: SiteDifference): Promise<AccessEntry[]> {
  const differences = await inTurns(differencesOf(views, difference));
  const entries = await inTurns(mergeDifferences(differences));
  await takeTurns();
  return entries;
}

/** It leaves out what moves by itself: the clients' addresses and the gateway's outside address. */
async function fingerprintOf(views: Views, found: readonly AccessEntry[]): Promise<string> {
  await takeTurns();
  const { before, after } = views;
  const withoutClients = (view: SiteView): SiteView => ({
    ...view,
    model: { ...view.model, clients: [] },
  });
  const bare = { before: withoutClients(before), after: withoutClients(after) };
  const namesClients = [before, after].some(({ model }) =>
    rulesOf(model).some((rule) => macsIn(rule).length > 0),
  );
  const isNarrowed = (place: Place): boolean =>
    isHosts(place) && place.sort !== 'client' && !!place.isNarrowed;
  const dependsOnClients =
    namesClients || found.some(({ from, to }) => [...from, ...to].some(isNarrowed));
  const entries = dependsOnClients ? await entriesOf(bare, differenceOf(bare)) : found;

  const isClient = (place: Place): boolean => isHosts(place) && place.sort === 'client';
  const endOf = (places: readonly Place[], addresses: Ranges): unknown[] => {
    const kind = places[0]?.kind;
    const steady = kind === 'internet' ? union([addresses, after.model.wanAddresses]) : addresses;
    return [places.map(({ id }) => id).sort(), kind !== 'gateway' && steady];
  };
  // A new network meets its whole zone, so one more network there makes no other change of it.
  const zonesOf = (places: readonly Place[]): string[] =>
    uniq(places.map(({ kind, after: [end] }) => `${kind} ${end?.network?.zone?.id}`)).sort();
  const endsOf = ({ from, to, source, destination }: AccessEntry): unknown[] => {
    const isNew = (places: readonly Place[]): boolean =>
      places.length > 0 && places.every((place) => place.before.length === 0);
    const meetsNew = (own: readonly Place[], other: readonly Place[]): boolean =>
      own[0]?.kind !== 'internet' && !isNew(own) && isNew(other);
    return [
      meetsNew(from, to) ? zonesOf(from) : endOf(from, source),
      meetsNew(to, from) ? zonesOf(to) : endOf(to, destination),
    ];
  };
  const lines = entries
    .filter(({ from, to }) => ![...from, ...to].some(isClient))
    .map((entry) =>
      [
        entry.direction,
        entry.isAtTimes,
        endsOf(entry),
        servicesKey(entry.services),
        entry.sourcePort,
        entry.forward?.outsidePorts,
      ].join(' '),
    );
  return hash('sha256', uniq(lines).sort().join('\n')).slice(0, 12);
}
