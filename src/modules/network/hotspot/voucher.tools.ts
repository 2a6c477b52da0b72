import { uniq } from 'es-toolkit/array';
import { range } from 'es-toolkit/math';
import { pick } from 'es-toolkit/object';
import {
  Arg,
  type Change,
  type Fields,
  findRecord,
  ListArgs,
  Period,
  Revealed,
  textOf,
  Tool,
  ToolError,
  WriteArgs,
} from '../../../index.js';
import { NetworkApi, NetworkArea, type Site } from '../core/index.js';
import { PassArgs } from './pass.args.js';
import { vouchers } from './vouchers.js';

/** Each voucher is a step of its own, and a preview of this many stays within a reply's size. */
const AT_ONCE = 50;

class CreateArgs extends PassArgs {
  @Arg.text('', { maxLength: 128 }) name: string = 'Guest';
  @Arg.integer('', { min: 1, max: AT_ONCE }) count: number = 1;
  @Arg.integer('Per voucher; 0 for any number', { min: 0 }) guests: number = 1;
}

class DeleteArgs extends WriteArgs {
  @Arg.list('string', 'Ids or unique names', { maxItems: AT_ONCE }) voucher_ids: string[] = [];
  @Arg.flag('Also the expired ones') expired: boolean = false;
}

@Period('createdAt')
class VoucherListArgs extends ListArgs {}

@NetworkArea('hotspot', vouchers)
export class VoucherTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_vouchers',
    effect: 'read',
    description: 'List guest Wi-Fi vouchers with their limits and use. Codes are not shown.',
    keywords: 'hotspot captive portal pass ticket',
    rows: vouchers.summary,
    secrets: vouchers.secrets,
  })
  list(args: VoucherListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(vouchers);
  }

  @Tool({
    name: 'create_vouchers',
    effect: 'write',
    description:
      'Make guest Wi-Fi vouchers, valid for minutes from first use. This result shows the codes, and a person can collect them.',
    keywords: 'hotspot captive portal visitor pass ticket generate print hotel',
    secrets: vouchers.secrets,
  })
  async create(args: CreateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const fields = {
      name: args.name,
      timeLimitMinutes: args.minutes,
      authorizedGuestLimit: args.guests || undefined,
      rxRateLimitKbps: args.down_kbps,
      txRateLimitKbps: args.up_kbps,
      dataUsageLimitMBytes: args.data_limit_mb,
    };
    const step = await site.createStep(vouchers, fields);
    return {
      summary: `Create ${counted(args.count)} named '${step.name}'`,
      steps: range(args.count).map((index) => ({ ...step, id: `<new voucher ${index + 1}>` })),
      dryRun: { would_create: { voucher: step.after, count: args.count } },
      newSecrets: range(args.count).map((index) => ({
        step: index,
        find: ({ code }) =>
          code ? { title: `Voucher code for '${step.name}'`, text: textOf(code) } : undefined,
      })),
      result: (...outcomes) => ({
        vouchers: outcomes.map(({ step: { id }, record }) => ({
          ...pick(record, vouchers.summary),
          id,
          code: new Revealed(record.code),
        })),
      }),
    };
  }

  @Tool({
    name: 'delete_vouchers',
    effect: 'destructive',
    confirm: true,
    description: 'Revoke guest Wi-Fi vouchers, or clear out the expired ones.',
    keywords: 'hotspot cancel remove',
  })
  async delete(args: DeleteArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const chosen = await choose(site, args);
    const steps = await Promise.all(
      chosen.slice(0, AT_ONCE).map((voucher) => site.deleteStep(vouchers, voucher)),
    );
    const remaining = chosen.length - steps.length;
    const voucher_ids = steps.map(({ id }) => id);
    return {
      summary: `Delete ${counted(steps.length)}`,
      steps,
      warnings: remaining > 0 ? [`${counted(remaining)} more will take another call.`] : [],
      dryRun: { would_delete: { voucher_ids } },
      result: () => ({ deleted: true, voucher_ids, remaining }),
    };
  }
}

async function choose(site: Site, { voucher_ids, expired }: DeleteArgs): Promise<Fields[]> {
  const all = await site.list(vouchers);
  const named = voucher_ids
    .filter((reference) => reference.trim() !== '')
    .map((reference) => findRecord(all, reference, { noun: vouchers.noun, ids: ['id'] }));
  const chosen = uniq([...named, ...all.filter((voucher) => expired && voucher.expired)]);
  if (chosen.length > 0) return chosen;
  throw expired
    ? new ToolError('not_found', 'No voucher has expired.')
    : new ToolError('invalid', 'Give voucher_ids, or set expired.');
}

function counted(count: number): string {
  return count === 1 ? '1 voucher' : `${count} vouchers`;
}
