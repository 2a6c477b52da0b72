import { type Change, type Fields, type Step, textOf } from '../../../../index.js';
import { quotedName, takeTurns } from '../../../../internal.js';
import { createChange, patched, type Site, someOf, updateChange } from '../../core/index.js';
import { type Rule, STATES } from '../../model/index.js';
import {
  listsHolding,
  mayOverlap,
  type RuleList,
  stopsReplies,
  widerRule,
} from '../../model/rule-order.js';
import { checkEffect, modelAround } from './check-effect.js';
import type { OrderedRules, Place } from './ordered-rules.js';
import { placeOf } from './position.js';

interface NewRule {
  readonly position?: string;
  /** The rule's own fields say where it goes. */
  readonly hasIndex?: boolean;
  readonly hasStates?: boolean;
}

const SPARED =
  'It blocks only new connections, so that the replies to allowed traffic still pass. To block those too, name every connection state.';
const STATELESS =
  'Switches keep no connection states, so it also drops the replies to connections that its destination opens to its source.';

/** A new rule goes behind the others, unless a wider one would hide it. A block spares replies. */
export async function planNewRule(
  site: Site,
  kind: OrderedRules,
  fields: Fields,
  { position, hasIndex, hasStates }: NewRule = {},
): Promise<Change & { readonly overtaken: readonly Rule[] }> {
  const { resource } = kind;
  const asked = await site.createStep(resource, fields);
  const record = { ...asked.after, _id: asked.id };
  const [peers, draft] = await Promise.all([
    kind.peers(site, record),
    asEnabled(site, kind, [asked], record),
  ]);
  await takeTurns();
  const named = placeOf(resource, peers, position);
  const found = hasIndex || !draft ? undefined : bestPlace(draft, peers);
  const at = named ?? found?.at ?? peers.length;
  const place = { peers, at, earliest: named ?? found?.earliest ?? at };
  const insert = async (step: Step): Promise<Step[]> =>
    hasIndex ? [step] : kind.insert(site, step, place);

  let steps = await insert(asked);
  const dropsReplies = !hasStates && (await wouldStopReplies(site, kind, steps, record));
  if (dropsReplies && kind.newOnly) {
    steps = await insert(await site.createStep(resource, { ...fields, ...kind.newOnly }));
  }
  const { warnings = [], needsConfirmation } = await checkEffect(site, kind, steps, [record]);

  const own = steps.findIndex(({ action }) => action === 'create');
  const change = createChange(resource, steps[own] ?? asked);
  const next = peers[at];
  const overtaken = named === undefined ? (found?.overtaken ?? []) : [];
  return {
    ...change,
    summary: change.summary + (next ? ` ahead of '${textOf(next.name)}'` : ''),
    steps,
    overtaken,
    warnings: [
      ...(dropsReplies ? [kind.newOnly ? SPARED : STATELESS] : []),
      ...(overtaken.length > 1 ? [overtakenWarning(overtaken)] : []),
      ...warnings,
    ],
    needsConfirmation,
    result: (...outcomes) => change.result(...outcomes.slice(own)),
  };
}

/** An edit moves no rule. An allow that becomes a block spares replies, as a new block does. */
export async function planRuleEdit(
  site: Site,
  kind: OrderedRules,
  current: Fields,
  patch: Fields,
  { diff, context }: { diff?: boolean; context?: Fields } = {},
): Promise<Change> {
  const { resource, newOnly } = kind;
  let step = await site.updateStep(resource, current, patch);
  const record = patched(current, step.after ?? {});
  const hasStates = Object.keys(patch).some((field) => /state/i.test(field));
  const dropsReplies =
    !hasStates &&
    record.action !== current.action &&
    (await wouldStopReplies(site, kind, [step], record)) &&
    (await asEnabled(site, kind, [], current))?.rule.action === 'allow';
  if (dropsReplies && newOnly) {
    step = await site.updateStep(resource, current, { ...patch, ...newOnly });
  }
  const { warnings = [], needsConfirmation } = await checkEffect(site, kind, [step], [record]);
  return {
    ...updateChange(resource, { ...step, context: context ?? step.context }, { diff }),
    warnings: [...(dropsReplies ? [newOnly ? SPARED : STATELESS] : []), ...warnings],
    needsConfirmation,
  };
}

interface Listed {
  readonly list: RuleList;
  readonly rule: Rule;
}

/** The rule in its list after these steps. A disabled one counts, so that it works once enabled. */
async function asEnabled(
  site: Site,
  kind: OrderedRules,
  steps: readonly Step[],
  record: Fields,
): Promise<Listed | undefined> {
  const id = textOf(record._id);
  const planned = site.after(steps);
  const enabling =
    record.enabled === false
      ? [await planned.updateStep(kind.resource, record, { enabled: true })]
      : [];
  const model = await modelAround(planned.after(enabling), kind, [record]);
  const [list] = listsHolding(model, new Set([id]));
  const rule = list?.rules.find((each) => each.id === id);
  return list && rule && { list, rule };
}

/** Only a block of every state is judged: one with fewer has had its states chosen. */
async function wouldStopReplies(
  site: Site,
  kind: OrderedRules,
  steps: readonly Step[],
  record: Fields,
): Promise<boolean> {
  if (/^(allow|accept)$/i.test(textOf(record.action))) return false;
  const { list, rule } = (await asEnabled(site, kind, steps, record)) ?? {};
  if (!list || rule?.states.length !== STATES.length) return false;
  return stopsReplies(list, rule, list.rules.indexOf(rule));
}

function bestPlace(
  { list, rule }: Listed,
  peers: readonly Fields[],
): Omit<Place, 'peers'> & { overtaken: Rule[] } {
  const places = new Map(peers.map(({ _id }, place) => [_id, place]));
  const rivals = list.rules.filter(
    (other) => places.has(other.id) && mayOverlap(list.site, rule, other),
  );
  const wider = widerRule(list.site, rivals, rule);
  if (!wider) {
    return { at: peers.length, earliest: (places.get(rivals.at(-1)?.id) ?? -1) + 1, overtaken: [] };
  }
  const at = places.get(wider.id) ?? 0;
  const behind = rivals.slice(rivals.indexOf(wider));
  return { at, earliest: at, overtaken: behind.filter(({ action }) => action !== rule.action) };
}

function overtakenWarning(overtaken: readonly Rule[]): string {
  const names = someOf(overtaken.slice(1).map(({ name }) => quotedName(name)));
  return `There it also comes before ${names}, and decides the traffic that they share.`;
}
