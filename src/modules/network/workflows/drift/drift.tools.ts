import { Arg, type Fields, ListArgs, Tool, type ToolCall, ToolError } from '../../../../index.js';
import { mayListAll, Descriptions, NetworkApi, NetworkArea, type Site } from '../../core/index.js';
import { WITHHELD } from '../left-out.js';
import { unknownName } from '../typed-text.js';
import { compareSection, type Findings } from './compare.js';
import { readSpec } from './spec.js';

/** The same mistake may repeat in every item of a long spec. */
const MAX_NOT_COMPARED = 50;

class DriftArgs extends ListArgs {
  @Arg.text('e.g. networks: [{name: IoT, vlan: 20, subnet: 10.0.20.0/24}]', { maxLength: 200_000 })
  spec_yaml!: string;
}

@NetworkArea('drift')
export class DriftTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly descriptions: Descriptions,
  ) {}

  @Tool({
    name: 'audit_network_drift',
    effect: 'read',
    description:
      'Compare the site with a YAML spec of networks, wlans, firewall_rules, firewall_policies or any other backup section.',
    keywords: 'desired state baseline compliance diff changed configuration match differ',
    rows: ['*'],
    rowsKey: 'drifts',
  })
  async audit({ controller, spec_yaml }: DriftArgs, call: ToolCall): Promise<Fields> {
    const site = this.network.on(controller);
    const sections = Object.entries(await readSpec(spec_yaml));
    const findings = await Promise.all(sections.map((entry) => this.check(site, call, ...entry)));
    const drifts = findings.flatMap((found) => found.drifts);
    const skipped = findings.flatMap((found) => found.not_compared);
    const summary = [
      drifts.length > 0 ? `${drifts.length} difference(s) from the spec.` : 'No difference found.',
      skipped.length > MAX_NOT_COMPARED &&
        `not_compared shows the first ${MAX_NOT_COMPARED}; mend those to see the rest.`,
      skipped[0] && `${skipped.length} part(s) not compared. ${String(skipped[0].reason)}`,
    ];
    return {
      in_sync: drifts.length + skipped.length === 0,
      controller,
      summary: summary.filter(Boolean).join(' '),
      drifts,
      not_compared: skipped.slice(0, MAX_NOT_COMPARED),
    };
  }

  private async check(
    site: Site,
    call: ToolCall,
    section: string,
    items: unknown,
  ): Promise<Findings> {
    const skip = (reason: string): Findings => ({
      drifts: [],
      not_compared: [{ resource_type: section, name: section, field: '_section', reason }],
    });
    const { sections } = this.descriptions;
    const resource = sections.get(section);
    if (!resource) return skip(unknownName('section', section, [...sections.keys()]));
    if (!mayListAll(call, resource)) return skip(WITHHELD);
    try {
      return await compareSection(site, resource, items);
    } catch (error) {
      if (!(error instanceof ToolError && error.kind === 'unsupported')) throw error;
      // A site has no records of the firewall model that it does not use, as an empty list asks.
      const asksForNone = !items || (Array.isArray(items) && items.length === 0);
      return asksForNone ? { drifts: [], not_compared: [] } : skip(error.message);
    }
  }
}
