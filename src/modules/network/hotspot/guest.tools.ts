import {
  Arg,
  type Change,
  type Fields,
  ListArgs,
  Period,
  Tool,
  WriteArgs,
} from '../../../index.js';
import { macOf } from '../clients/clients.js';
import { createChange, NetworkApi, NetworkArea } from '../core/index.js';
import { guestPasses } from './guest-passes.js';
import { PassArgs } from './pass.args.js';

class AuthorizeArgs extends PassArgs {
  @Arg.text('MAC or name') mac!: string;
}

class GuestRef extends WriteArgs {
  @Arg.text('MAC or name') mac!: string;
}

@Period('start', { end: 'end' })
class GuestListArgs extends ListArgs {}

@NetworkArea('hotspot', guestPasses)
export class GuestTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_guests',
    effect: 'read',
    description:
      'List the Wi-Fi guests that the portal lets through now, with their limits and end time.',
    keywords: 'hotspot visitors authorized',
    rows: guestPasses.summary,
  })
  list(args: GuestListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(guestPasses);
  }

  @Tool({
    name: 'authorize_guest',
    effect: 'write',
    description: 'Let a device past the guest portal for some minutes, without a voucher.',
    keywords: 'hotspot visitor allow admit authorise',
  })
  async authorize(args: AuthorizeArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const mac = await macOf(site, args.mac);
    const step = await site.createStep(guestPasses, {
      mac,
      minutes: args.minutes,
      qos_rate_max_down: args.down_kbps,
      qos_rate_max_up: args.up_kbps,
      qos_usage_quota: args.data_limit_mb,
    });
    const replaces = await site.find(guestPasses, mac);
    const irreversible = replaces && 'It replaces an authorization, which cannot be resumed.';
    return createChange(guestPasses, { ...step, irreversible });
  }

  @Tool({
    name: 'unauthorize_guest',
    effect: 'destructive',
    confirm: true,
    description: "End a guest's access, sending the device back to the portal.",
    keywords: 'hotspot visitor revoke unauthorise',
  })
  async unauthorize(args: GuestRef): Promise<Change> {
    const site = this.network.on(args.controller);
    return site.planDelete(guestPasses, await macOf(site, args.mac));
  }
}
