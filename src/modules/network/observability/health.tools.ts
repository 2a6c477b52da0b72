import { type Fields, ListArgs, Tool } from '../../../index.js';
import { NetworkApi, NetworkArea } from '../core/index.js';

@NetworkArea('observability')
export class HealthTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'get_site_health',
    effect: 'read',
    description: 'Show the status and key figures of the wan, www, lan, wlan and vpn subsystems.',
    keywords: 'overview internet up down ok',
    rows: ['*'],
  })
  health(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).classic('stat/health');
  }
}
