import { IsOptional } from 'class-validator';
import { partition } from 'es-toolkit/array';
import {
  Arg,
  type Change,
  type Fields,
  textOf,
  Tool,
  type ToolCall,
  ToolError,
  WriteArgs,
} from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import { NetworkApi, NetworkArea, type Site } from '../../core/index.js';
import { devices, findAdopted, findDevices, isGateway, labelOf } from '../devices.js';
import { UPGRADING, upgradeChange, whyUnready } from './upgrade.js';
import { leavesFirst, uplinksOf } from './upgrade-order.js';

const MINUTE_MS = 60_000;
const RETURNS_WITHIN_MS = 15 * MINUTE_MS;
/** A gateway may run the console, which then has to start too. */
const GATEWAY_RETURNS_WITHIN_MS = 30 * MINUTE_MS;

class UpgradeArgs extends WriteArgs {
  @IsOptional()
  @Arg.list('string', 'MACs or names. Default: all that are online and have an update')
  devices?: string[];
}

@NetworkArea('device_care')
export class UpgradeTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'upgrade_devices',
    effect: 'destructive',
    confirm: true,
    description:
      "Upgrade a site's devices one at a time, the gateway last. It waits for each to return, and stops at one that does not.",
    keywords: 'all every rolling staged fleet',
  })
  async upgradeAll(args: UpgradeArgs, call: ToolCall): Promise<Change> {
    const site = this.network.on(args.controller);
    const all = await site.list(devices);
    const offered = all.filter(({ upgradable, adopted }) => upgradable && adopted !== false);
    const [chosen, current] = args.devices
      ? partition(await named(site, args.devices), ({ upgradable }) => upgradable)
      : [offered.filter((device) => !whyUnready(device)), []];
    const unready = args.devices ? [] : offered.flatMap((device) => whyUnready(device) ?? []);
    const isShown = unready.length > 0 && call.mayRead('list_devices');
    const warnings = [
      ...(isShown ? unready : []),
      ...current.map((device) => `${quotedName(labelOf(device))} has no update`),
    ].map((why) => `${why}, and is left out.`);
    // A device may have updated itself before its turn came, which must not stop the rest.
    if (chosen.length === 0 && current.length > 0) {
      const summary = 'Nothing to upgrade';
      return { summary, warnings, steps: [], result: () => ({ summary }) };
    }
    if (chosen.length === 0)
      throw new ToolError(
        'conflict',
        ['No device is ready for an upgrade.', ...warnings].join(' '),
      );

    refuseCuttingOff(chosen, all);
    const ordered = leavesFirst(chosen, all);
    const changes = ordered.map((device) => ({ device, ...upgradeChange(device) }));
    const only = changes.length === 1 ? changes[0] : undefined;
    const summary = only?.summary ?? `Upgrade ${changes.length} devices, one at a time`;
    return {
      summary,
      warnings,
      steps: changes.flatMap(({ device, steps }) => {
        const takesUpToMs = isGateway(device) ? GATEWAY_RETURNS_WITHIN_MS : RETURNS_WITHIN_MS;
        return steps.map((step) => ({ ...step, takesUpToMs }));
      }),
      stages: ordered.map((device) => ({
        name: labelOf(device),
        args: { devices: [textOf(device.mac)] },
      })),
      result: () => ({ accepted: true, summary }),
    };
  }
}

async function named(site: Site, references: readonly string[]): Promise<Fields[]> {
  const found = await findDevices(site, references);
  const [unready] = found
    .filter(({ upgradable }) => upgradable)
    .flatMap((device) => whyUnready(device) ?? []);
  if (unready) throw new ToolError('conflict', `${unready}.`);
  return Promise.all(found.map(({ mac }) => findAdopted(site, textOf(mac))));
}

/** A device that loses its power or uplink while it writes its firmware may not start again. */
function refuseCuttingOff(chosen: readonly Fields[], all: readonly Fields[]): void {
  const busy = all.filter(({ state }) => state === UPGRADING);
  const needed = new Set(busy.flatMap(uplinksOf(all)));
  const device = chosen.find((each) => needed.has(textOf(each.mac)));
  if (!device) return;
  const problem = `A device behind '${labelOf(device)}' is upgrading, and would be cut off.`;
  throw new ToolError('conflict', `${problem} Try again once it is back.`);
}
