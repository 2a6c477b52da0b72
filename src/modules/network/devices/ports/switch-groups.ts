import { type Fields, recordsIn } from '../../../../index.js';
import type { SiteApi } from '../../core/index.js';

const KINDS = { stack: 'switch-stacks', mc_lag: 'mc-lag-domains', lag: 'lags' };

/** Stacks, MC-LAG domains and aggregates in one list, with each member's name and MAC. */
export async function readSwitchGroups(site: SiteApi): Promise<Fields[]> {
  const [devices, ...lists] = await Promise.all([
    site.wholeIntegration('devices'),
    ...Object.entries(KINDS).map(async ([kind, path]) =>
      (await site.wholeIntegration(`switching/${path}`)).map((group) => ({ kind, ...group })),
    ),
  ]);
  const byId = new Map(devices.map((device) => [device.id, device]));
  const named = (member: Fields): Fields => {
    const device = byId.get(member.deviceId);
    return { device: device?.name, macAddress: device?.macAddress, ...member };
  };
  return lists.flat().map(({ peers, members = peers, ...group }: Fields) => ({
    ...group,
    members: recordsIn(members).map(named),
  }));
}
