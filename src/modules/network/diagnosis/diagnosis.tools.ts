import {
  Arg,
  ControllerArgs,
  type Fields,
  ListArgs,
  TimeZones,
  Tool,
  type ToolCall,
} from '../../../index.js';
import { NetworkApi, NetworkArea } from '../core/index.js';
import { gatherClientEvidence } from './client/evidence.js';
import { clientReport } from './client/report.js';
import { gatherEvidence } from './site/evidence.js';
import { siteClock } from './site-clock.js';
import { applyRules, briefly, siteReport } from './site/report.js';
import { THRESHOLDS } from './rules/thresholds.js';

class ClientArgs extends ControllerArgs {
  @Arg.text('Name, MAC or IP', { maxLength: 256 }) client!: string;
}

@NetworkArea('observability')
export class DiagnosisTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly timeZones: TimeZones,
  ) {}

  @Tool({
    name: 'diagnose_site',
    effect: 'read',
    description:
      'Check devices, WANs, VPNs, Wi-Fi channels, cables, DHCP pools, alarms and threats. Gives a verdict, findings and what to call next.',
    keywords:
      "troubleshoot what's wrong broken slow problems status dropping not working issues health bad interference congested overloaded flapping outages exhausted",
    rows: ['*'],
    rowsKey: 'findings',
  })
  async diagnose({ controller }: ListArgs, call: ToolCall): Promise<Fields> {
    const site = this.network.on(controller);
    const evidence = await gatherEvidence(site, call, siteClock(this.timeZones, controller));
    const stub_mode = site.unifi.controller.simulated;
    const results = await applyRules(evidence);
    const report =
      call.isBrief || call.fannedOut
        ? briefly((most) => siteReport(evidence, results, controller, most))
        : siteReport(evidence, results, controller, THRESHOLDS.findings_per_rule);
    return { diagnosis: 'site', controller, stub_mode, ...report };
  }

  @Tool({
    name: 'diagnose_client',
    effect: 'read',
    description:
      'Why is one client slow, dropping or offline? Checks its signal or port, address, DNS, blocks and speed limits. Gives a verdict and what to try.',
    keywords:
      "troubleshoot laptop phone printer computer can't connect no internet keeps disconnecting roaming buffering wifi",
  })
  async diagnoseClient({ controller, client }: ClientArgs, call: ToolCall): Promise<Fields> {
    const clock = siteClock(this.timeZones, controller);
    const evidence = await gatherClientEvidence(this.network.on(controller), client, call, clock);
    return { controller, ...clientReport(evidence, controller) };
  }
}
