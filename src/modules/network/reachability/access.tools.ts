import {
  Arg,
  ControllerArgs,
  type Fields,
  textOf,
  TimeZones,
  Tool,
  type ToolCall,
} from '../../../index.js';
import { parseTypedTime } from '../../../internal.js';
import { NetworkApi, NetworkArea, refuse } from '../core/index.js';
import { answerTo, assumedIn } from './answer.js';
import type { End } from './ends.js';
import { findEnd } from './find-end.js';
import { findNetworks } from './find-networks.js';
import { accessMatrix } from './matrix.js';
import { partsOf, verdictOf } from './parts.js';
import { howToAllow, howToAllowGuests } from './remedies/how-to-allow.js';
import { describeTime } from './words/schedule-words.js';
import { parseService, PROTOCOLS } from './service.js';
import { readSiteView } from './site/site-view.js';
import { wifiGuestsOf } from './wifi-guests.js';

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
  @Arg.list('string', 'Only these', { maxItems: 128 }) networks: string[] = [];
  @Arg.flag('For drawing') grid: boolean = false;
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
    const wired = partsOf(view.model, question);
    const onWifi = wifiGuestsOf(view, question, wired);
    const guests = onWifi?.stopped.length ? onWifi : undefined;
    const parts = guests?.parts ?? wired;
    const label = `${question.from.label} on Wi-Fi`;
    const asked = guests ? { ...question, from: { ...guests.question.from, label } } : question;
    const verdict = verdictOf(parts);
    const wantsRemedy = verdict === 'blocked' || (verdict === 'partial' && args.port !== '');
    // Where the firewall blocks all guests, those on Wi-Fi must get past the access point as well.
    const toAllow = onWifi ?? { question, parts };
    const answer = answerTo(view, asked, parts);
    return {
      controller,
      ...answer,
      ...(guests && besideWired(answer, answerTo(view, question, wired))),
      assumed: [...describeTime(view.model, at, asked), ...assumedIn(asked, parts)],
      ...(wantsRemedy
        ? howToAllow(view, toAllow.question, toAllow.parts, controller)
        : guests && howToAllowGuests(guests.stopped, controller)),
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
    const only = findNetworks(view, args.networks);
    return {
      controller,
      ...(await accessMatrix(view, at, { source, asGrid: args.grid, only })),
      assumed: [
        ...describeTime(view.model, at),
        ...(source?.assumed ?? []),
        'A cell covers all ports, and new connections with their replies.',
        'Hosts count as wired. Access points may stop more for guests on Wi-Fi, which check_access shows.',
        `No network is compared with itself, since its hosts talk directly.${args.grid ? '' : ' One that is listed in its own row is meant for the others of that row.'}`,
      ],
    };
  }

  private async timeOf({ at, controller }: TimeArgs, { now }: ToolCall): Promise<Date> {
    if (at === '') return now;
    return parseTypedTime(at, { name: 'at', now, zone: () => this.timeZones.of(controller) });
  }
}

/** The answer is for guests on Wi-Fi. This adds what those on a cable get. */
function besideWired(onWifi: Fields, wired: Fields): Fields {
  return {
    summary: `${textOf(onWifi.summary)} Only for guests on a cable: ${textOf(wired.summary)}`,
    wired_verdict: wired.verdict,
  };
}

/** A network may be asked about itself, since it has many hosts. */
function refuseSameHost(from: End, to: End): void {
  const [one, other] = [from, to].map(({ id, kind, endpoints: [first] }) =>
    ['gateway', 'internet'].includes(kind) ? id : first?.macs?.[0],
  );
  if (one && one === other) refuse(`from and to are both ${to.label}. Name two different ends.`);
}
