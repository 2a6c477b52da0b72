import {
  Arg,
  ControllerArgs,
  type Fields,
  TimeZones,
  Tool,
  type ToolCall,
} from '../../../index.js';
import { parseTypedTime } from '../../../internal.js';
import { NetworkApi, NetworkArea, refuse } from '../core/index.js';
import { answerTo, assumedIn } from './answer.js';
import type { End } from './ends.js';
import { findEnd } from './find-end.js';
import { accessMatrix } from './matrix.js';
import { partsOf, verdictOf } from './parts.js';
import { howToAllow } from './remedies/how-to-allow.js';
import { describeTime } from './schedule-words.js';
import { parseService, PROTOCOLS } from './service.js';
import { readSiteView } from './site-view.js';

const END = { maxLength: 256 };

class TimeArgs extends ControllerArgs {
  @Arg.text('For schedules, e.g. sat 22:30; default now') at: string = '';
}

class CheckArgs extends TimeArgs {
  @Arg.text('Client, device, network, SSID, zone, IP, CIDR, internet or gateway', END)
  from!: string;
  @Arg.text('As from', END) to!: string;
  @Arg.text('Default all') port: string = '';
  @Arg.choice([...PROTOCOLS.keys()]) protocol: string = 'all';
}

class MatrixArgs extends TimeArgs {
  @Arg.text('Only this row, in full', END) from: string = '';
}

@NetworkArea('firewall')
export class AccessTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly timeZones: TimeZones,
  ) {}

  @Tool({
    name: 'check_access',
    effect: 'read',
    description:
      'Can A reach B? Gives the verdict, the rule that decides and, if blocked, the call that would allow it.',
    keywords:
      'firewall reachable connect talk why blocked allowed open exposed test traffic path port ping',
  })
  async check(args: CheckArgs, call: ToolCall): Promise<Fields> {
    const { controller } = args;
    const service = parseService(args.port, args.protocol);
    const [view, at] = await Promise.all([
      readSiteView(this.network.on(controller), call),
      this.timeOf(args, call),
    ]);
    const question = {
      from: findEnd(view, args.from),
      to: findEnd(view, args.to),
      service: { ...service, at },
    };
    refuseSameHost(question.from, question.to);
    const parts = partsOf(view.model, question);
    const verdict = verdictOf(parts);
    const wantsRemedy = verdict === 'blocked' || (verdict === 'partial' && args.port !== '');
    return {
      controller,
      ...answerTo(view, question, parts),
      assumed: [...describeTime(view.model, at, question), ...assumedIn(question, parts)],
      ...(wantsRemedy && howToAllow(view, question, parts, controller)),
    };
  }

  @Tool({
    name: 'get_access_matrix',
    effect: 'read',
    description:
      'Show what each network can reach: every other network, the gateway and the internet.',
    keywords: 'firewall segmentation isolation isolated inter-vlan overview who talk reachability',
  })
  async matrix(args: MatrixArgs, call: ToolCall): Promise<Fields> {
    const { controller } = args;
    const [view, at] = await Promise.all([
      readSiteView(this.network.on(controller), call),
      this.timeOf(args, call),
    ]);
    const source = args.from ? findEnd(view, args.from) : undefined;
    return {
      controller,
      ...(await accessMatrix(view, at, source)),
      assumed: [
        ...describeTime(view.model, at),
        ...(source?.assumed ?? []),
        'A cell covers all ports, and new connections with their replies.',
        'No network is compared with itself, since its hosts talk directly. One that is listed in its own row is meant for the others of that row.',
      ],
    };
  }

  private async timeOf({ at, controller }: TimeArgs, { now }: ToolCall): Promise<Date> {
    if (at === '') return now;
    return parseTypedTime(at, { name: 'at', now, zone: () => this.timeZones.of(controller) });
  }
}

/** A network may be asked about itself, since it has many hosts. */
function refuseSameHost(from: End, to: End): void {
  const [one, other] = [from, to].map(({ id, kind, endpoints: [first] }) =>
    ['gateway', 'internet'].includes(kind) ? id : first?.macs?.[0],
  );
  if (one && one === other) refuse(`from and to are both ${to.label}. Name two different ends.`);
}
