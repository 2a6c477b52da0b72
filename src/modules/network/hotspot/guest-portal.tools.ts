import { difference } from 'es-toolkit/array';
import { pick } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import { Arg, type Change, ControllerArgs, type Fields, Tool, WriteArgs } from '../../../index.js';
import {
  clientImpact,
  fieldsOf,
  formats,
  NetworkApi,
  NetworkArea,
  refuse,
  type Resource,
  setting,
  settingChange,
} from '../core/index.js';
import { ALLOWED_FIELDS, allowedSubnetsOf, allowedSubnetsPatch } from './allowed-subnets.js';

const KEY = 'guest_access';
const RESTRICTED = ['restricted_subnet_1', 'restricted_subnet_2', 'restricted_subnet_3'];

const guestPortal: Resource = {
  type: 'guest_portal',
  noun: 'guest portal',
  at: setting(KEY),
  tools: { update: 'set_guest_portal' },
  listTool: 'get_guest_portal',
  summary: [
    'portal_enabled',
    'auth',
    'expire',
    'expire_number',
    'expire_unit',
    'portal_customized',
    'redirect_enabled',
    'redirect_url',
    ...RESTRICTED,
    'payment_enabled',
    'voucher_enabled',
    'facebook_wifi_enabled',
  ],
  formats: Object.fromEntries(RESTRICTED.map((field) => [field, formats.subnet])),
  adjust(patch, current) {
    if (patch.auth !== 'custom' || current?.auth === 'custom' || current?.custom_ip) return patch;
    return refuse(
      'auth custom needs an outside portal server. Set its address in the UniFi app first.',
    );
  },
  async impact({ site, before = {}, after = {}, changes }) {
    const barsGuests = changes('portal_enabled', 'auth', ...RESTRICTED, ...ALLOWED_FIELDS);
    const reason = barsGuests && 'This server is connected as a guest.';
    const gained = difference(allowedSubnetsOf(after), allowedSubnetsOf(before));
    return {
      ...(await clientImpact(site, (client) => client.is_guest === true, reason)),
      warnings: [
        ...RESTRICTED.filter((field) => changes(field) && !after[field]).map(
          (field) => `Guests are no longer kept out of the subnet in ${field}.`,
        ),
        ...gained.map(
          (entry) =>
            `The hotspot lets guests through to ${entry} on every port, even before they sign in.`,
        ),
      ],
    };
  },
};

class SetArgs extends WriteArgs {
  @Arg.flag() portal_enabled: boolean | null = null;
  @Arg.choice(['none', 'hotspot', 'custom']) auth: string | null = null;
  @Arg.integer('', { min: 1 }) expire_minutes: number | null = null;
  @Arg.text('CIDR barred to guests') restricted_subnet_1: string | null = null;
  @Arg.text() restricted_subnet_2: string | null = null;
  @Arg.text() restricted_subnet_3: string | null = null;
  @Arg.list('string', 'IPs or CIDRs that guests may reach') add_allowed_subnets: string[] = [];
  @Arg.list('string') remove_allowed_subnets: string[] = [];
  @Arg.clear(RESTRICTED) clear?: string[];
}

@NetworkArea('guest_portal', guestPortal)
export class GuestPortalTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'get_guest_portal',
    effect: 'read',
    description:
      "Show the site's captive portal: sign-in, session length, and barred and allowed subnets.",
    keywords: 'hotspot splash landing page visitors',
  })
  async get(args: ControllerArgs): Promise<Fields> {
    return shown(await this.network.on(args.controller).get(guestPortal, KEY));
  }

  @Tool({
    name: 'set_guest_portal',
    effect: 'destructive',
    confirm: true,
    description:
      'Change the captive portal of every guest network, and the addresses that guests may reach. Omitted fields stay.',
    keywords:
      'hotspot splash landing page visitors login welcome allowed pre-authorization walled garden printer',
  })
  async set({
    expire_minutes: minutes,
    clear = [],
    add_allowed_subnets: add,
    remove_allowed_subnets: remove,
    ...args
  }: SetArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const before = await site.get(guestPortal, KEY);
    const step = await site.updateStep(guestPortal, before, {
      ...fieldsOf(args),
      ...allowedSubnetsPatch(before, add, remove),
      ...Object.fromEntries(clear.map((field) => [field, ''])),
      ...(minutes !== null && { expire: minutes, expire_number: minutes, expire_unit: 1 }),
    });
    const summary = `Change ${Object.keys(step.after ?? {}).join(', ')} of the guest portal`;
    const change = settingChange(summary, step, (record) => ({
      setting_key: KEY,
      applied: step.after,
      diff: diffOf(before, record),
      current: shown(record),
    }));
    const predicted_diff = diffOf(before, { ...before, ...step.after });
    return { ...change, dryRun: { ...change.dryRun, predicted_diff } };
  }
}

function shown(record: Fields): Fields {
  return { ...pick(record, guestPortal.summary), allowed_subnets: allowedSubnetsOf(record) };
}

function diffOf(before: Fields, after: Fields): Fields {
  const changed = Object.keys(after)
    .filter((field) => field in before && !isEqual(before[field], after[field]))
    .map((field) => [field, { before: before[field], after: after[field] }] as const);
  return {
    changed: Object.fromEntries(changed),
    keys_lost: Object.keys(before).filter((field) => !(field in after)),
    keys_added: Object.keys(after).filter((field) => !(field in before)),
  };
}
