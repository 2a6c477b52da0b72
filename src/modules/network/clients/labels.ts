import { countBy, difference, uniqBy } from 'es-toolkit/array';
import { mapValues, omitBy } from 'es-toolkit/object';
import { Arg, type Change, type Fields, type StepOutcome, ToolError } from '../../../index.js';
import { formats, type Site } from '../core/index.js';
import { clients, differingFrom, knownClient, recordedMac } from './clients.js';

export class Label {
  @Arg.text('MAC or name') mac!: string;
  @Arg.text('', { maxLength: 128 }) name: string | null = null;
  @Arg.text('', { maxLength: 1024 }) note: string | null = null;
  @Arg.clear(['name', 'note']) clear?: string[];
}

interface Item {
  readonly mac: string;
  readonly status: 'would_update' | 'unchanged' | 'not_found';
  readonly changes: Fields;
}

/** Each client stands alone: one that is unknown, or whose write fails, does not stop the others. */
export async function planLabels(site: Site, asked: readonly Label[]): Promise<Change> {
  const labels = await Promise.all(
    asked.map(async ({ mac, name, note, clear = [] }) => ({
      mac: await recordedMac(site, mac),
      name: clear.includes('name') ? '' : name,
      note: clear.includes('note') ? '' : note,
    })),
  );
  const [repeat] = difference(
    labels,
    uniqBy(labels, ({ mac }) => mac),
  );
  if (repeat) throw new ToolError('invalid', `updates names ${repeat.mac} more than once.`);

  const listed = new Map((await site.list(clients)).map((client) => [client.mac, client]));
  const plans = await Promise.all(
    labels.map(async ({ mac, ...texts }) => {
      const wanted = wantedFor(mac, texts);
      const client = listed.get(mac) ?? (await knownClient(site, mac));
      const patch = client ? differingFrom(client, wanted) : {};
      const changes = mapValues(patch, (text, field) => ({
        old: client?.[field] ?? '',
        new: text,
      }));
      const isNew = client && Object.keys(patch).length > 0;
      const status = isNew ? 'would_update' : client ? 'unchanged' : 'not_found';
      const steps = isNew ? [await site.updateStep(clients, client, patch)] : [];
      return { item: { mac, status, changes } satisfies Item, steps };
    }),
  );
  const items = plans.map(({ item }) => item);
  const steps = plans.flatMap((plan) => plan.steps);
  const only = items.length === 1 ? items[0] : undefined;
  const whose = only
    ? `'${steps[0]?.name ?? only.mac}'`
    : `${steps.length} of ${items.length} clients`;
  return {
    summary: `Change the name or note of ${whose}`,
    steps,
    independent: true,
    dryRun: {
      would_update: items.map((item) => ({ ...item, client_known: item.status !== 'not_found' })),
    },
    result: (...outcomes) => report(site.unifi.controller.name, items, outcomes),
  };
}

function wantedFor(mac: string, texts: Fields): Fields {
  const wanted = omitBy(texts, (text) => text === null);
  if (Object.keys(wanted).length === 0) {
    throw new ToolError('invalid', `Give a name or a note for ${mac}, or clear one.`);
  }
  return mapValues(wanted, (text, field) => formats.plainText(text, `The ${field} of ${mac}`));
}

function report(controller: string, items: readonly Item[], outcomes: StepOutcome[]): Fields {
  const results = items.map((item) => {
    const outcome = outcomes.find(({ step }) => step.id === item.mac);
    if (!outcome) return item;
    return { ...item, status: outcome.error ? 'failed' : 'updated', error: outcome.error };
  });
  const counted = countBy(results, ({ status }) => status);
  const { updated = 0, unchanged = 0, not_found = 0, failed = 0 } = counted;
  const summary = `${updated} updated, ${unchanged} unchanged, ${not_found} not found, ${failed} failed.`;
  const result = { controller, updated, unchanged, not_found, failed, results, summary };
  if (updated + unchanged > 0) return result;
  throw new ToolError(
    failed ? 'console' : 'not_found',
    `No client was changed: ${summary}`,
    result,
  );
}
