import { hash } from 'node:crypto';
import { uniq, uniqBy } from 'es-toolkit/array';
import { sumBy } from 'es-toolkit/math';
import { omit } from 'es-toolkit/object';
import { someOf } from '../../common/text/some-of.js';
import type { AccessChange } from '../change.js';
import { type Consequences, joinSources } from '../plan/consequences.js';
import type { Fingerprint } from '../plan/fingerprint.js';
import type { Intent, Plan } from '../plan/plan.js';
import { joinOrigins, splitOrigins } from '../tool-source.js';
import { nameOfPlan } from './rollout.js';

const MAX_SENTENCES = 20;
const MAX_REFERENCES = 20;
const MAX_NAMED = 3;

/** What a rollout was asked to do. Its first part supplies the rest of an intent. */
export type RolloutRequest = Omit<Intent, 'controller' | 'originTool'>;

/** The rollout of these plans, with the consequences of them all. */
export function joinParts(request: RolloutRequest, summary: string, parts: readonly Plan[]): Plan {
  const [first] = parts;
  if (!first) throw new TypeError('A rollout has at least one part.');
  const originTool = joinOrigins(parts.flatMap(({ intent }) => splitOrigins(intent.originTool)));
  const endings = uniq(parts.map(({ ending }) => JSON.stringify(ending)));
  return {
    intent: { ...request, originTool, controller: first.intent.controller },
    identity: first.identity,
    console: first.console,
    summary,
    steps: [],
    parts,
    consequences: joinConsequences(parts),
    // Sites in different time zones reach one clock time at different moments.
    ending: endings.length === 1 ? first.ending : undefined,
    fingerprints: parts.map(fingerprintOf),
  };
}

/** Tells whether a request that is made again is the one that waits, or that was previewed. */
function fingerprintOf(part: Plan): Fingerprint {
  const { steps, fingerprints, consequences } = part;
  // Requests that an earlier release stored were hashed without it.
  const records = fingerprints?.map((record) => omit(record, ['listTool']));
  const plan = hash('sha256', JSON.stringify([steps, records, consequences.access?.fingerprint]));
  const name = nameOfPlan(part);
  // Two devices may have one name.
  const id = part.intent.stage === undefined ? name : JSON.stringify(part.intent.args);
  return { type: 'part', id, name, fields: { plan }, secrets: ['plan'] };
}

function joinConsequences(parts: readonly Plan[]): Consequences {
  const all = parts.map(({ consequences }) => consequences);
  const references = uniqBy(
    all.flatMap((each) => each.references),
    ({ type, name }) => `${type} ${name}`,
  );
  const unlisted = references.length - MAX_REFERENCES;
  const reasons = (of: 'cuts_off_server' | 'confirm_because'): string | undefined =>
    capped(sentencesOf(parts, (each) => [each[of] ?? []].flat())).join(' ') || undefined;
  const clients = all.map((each) => each.connected_clients);
  return {
    access: joinAccess(parts),
    references: references.slice(0, MAX_REFERENCES),
    // The stages of one site touch the same clients.
    connected_clients: parts[0]?.intent.stage ? Math.max(...clients) : sumBy(clients, Number),
    warnings: [
      ...capped(sentencesOf(parts, ({ warnings }) => warnings)),
      ...(unlisted > 0 ? [`It affects ${unlisted} more records than are listed.`] : []),
    ],
    cuts_off_server: reasons('cuts_off_server'),
    confirm_because: reasons('confirm_because'),
    drawn_from: joinSources(all),
  };
}

function joinAccess(parts: readonly Plan[]): AccessChange | undefined {
  const all = parts.flatMap(({ consequences }) => consequences.access ?? []);
  if (all.length === 0) return undefined;
  const lists = { opens: [] as string[], closes: [] as string[], unknown: [] as string[] };
  const left_out: Partial<Record<keyof typeof lists, number>> = {};
  for (const list of ['opens', 'closes', 'unknown'] as const) {
    const sentences = sentencesOf(parts, ({ access }) => access?.[list] ?? []);
    lists[list] = sentences.slice(0, MAX_SENTENCES);
    const more =
      sentences.length - lists[list].length + sumBy(all, (each) => each.left_out?.[list] ?? 0);
    if (more > 0) left_out[list] = more;
  }
  // One picture cannot stand for sites that differ.
  const [cells, ...otherCells] = uniqBy(
    parts.map(({ consequences }) => consequences.access?.cells),
    (each) => JSON.stringify(each),
  );
  return {
    ...lists,
    ...(cells && otherCells.length === 0 && { cells }),
    ...(Object.keys(left_out).length > 0 && { left_out }),
    conditions: uniq(all.flatMap(({ conditions }) => conditions ?? [])),
    exposes: capped(sentencesOf(parts, ({ access }) => [access?.exposes ?? []].flat()))[0],
  };
}

/** Each sentence once. One that does not hold for every part says for which it does. */
function sentencesOf(
  parts: readonly Plan[],
  pick: (consequences: Consequences) => readonly string[],
): string[] {
  const holders = new Map<string, string[]>();
  for (const part of parts) {
    for (const sentence of uniq(pick(part.consequences))) {
      const names = holders.get(sentence) ?? [];
      holders.set(sentence, names);
      names.push(nameOfPlan(part));
    }
  }
  return [...holders].map(([sentence, names]) =>
    names.length === parts.length ? sentence : `${someNames(names)}: ${sentence}`,
  );
}

function capped(sentences: readonly string[]): string[] {
  const more = sentences.length - MAX_SENTENCES;
  return sentences.slice(0, MAX_SENTENCES).concat(more > 0 ? `And ${more} more.` : []);
}

export function someNames(names: readonly string[]): string {
  return someOf(names, MAX_NAMED);
}
