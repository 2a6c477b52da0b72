import { type Fields, fieldsIn, recordsIn, textOf } from '../../../../index.js';
import { gatewayOf, parseSpan } from '../../addresses/ip.js';
import { hostWithMac, union } from '../../model/index.js';
import { dnsServersByDhcp } from '../../networks/vlans/dhcp-options.js';
import { answerTo } from '../../reachability/answer.js';
import { isBlocklist } from '../../reachability/blocklist.js';
import { addressEnd, type End, hostEnd, internetEnd } from '../../reachability/ends.js';
import { partsOf } from '../../reachability/parts.js';
import { howToAllow } from '../../reachability/remedies/how-to-allow.js';
import { parseService } from '../../reachability/service.js';
import type { SiteView } from '../../reachability/site/site-view.js';
import { preview } from '../rules/findings.js';
import type { NextCall } from '../rules/rule.js';
import { type Examination, type Problem, problem, type Subject } from './subject.js';

const DNS = { port: '53', protocol: 'udp' };
const WEB = { port: '443', protocol: 'tcp' };
const BY_CONTENT = /^it matches by (domain|application|region)/;

/** What the site's model says of one way out. */
interface Way {
  /** As `check_access`, or `redirected` where the gateway sends DNS to a server of its choice. */
  readonly verdict: string;
  readonly summary: string;
  readonly decidedBy: unknown;
  /** All that is blocked is a small part of the internet, as by a list of known attackers. */
  readonly isBlocklist: boolean;
  /** It is open, apart from what rules may block by domain, application or region. */
  readonly isFiltered: boolean;
  readonly remedy: () => NextCall[];
}

/** Whether anything keeps it from its DNS servers and from the web, now and over IPv4. */
export function examineBlocks(subject: Subject): Examination {
  const { client, view, network, isOnline } = subject;
  const mac = textOf(client.mac);
  if (client.blocked) {
    const advice = 'Unblock it, unless it was blocked on purpose.';
    const next = preview('unblock_client', { mac });
    return {
      problems: [
        problem('blocked.client', 'critical', 'It is blocked from every network', advice, next),
      ],
    };
  }
  if (isOnline && client.is_guest && client.authorized === false) {
    const advice = 'Have its user open a browser and sign in, or let it through.';
    const next = preview('authorize_guest', { mac });
    return {
      problems: [
        problem('blocked.portal', 'critical', 'It has not passed the guest portal', advice, next),
      ],
    };
  }
  if (!view) return { problems: [] };
  const host = hostWithMac(view.model, mac);
  if (!host?.network) {
    return { problems: [], doubts: ['its network is not known, so neither is what it may reach'] };
  }

  const from = hostEnd(view, host);
  const handedOut = dnsServersByDhcp(network);
  const servers =
    handedOut.length > 0 ? handedOut : network?.ip_subnet ? [gatewayOf(network.ip_subnet)] : [];
  const ways = servers.flatMap((server) => {
    const span = parseSpan(server);
    return span ? [wayTo(view, from, addressEnd(view, span), DNS, subject)] : [];
  });
  // One server that answers is enough.
  const dns = ways.find(isOpen) ?? ways.find(({ verdict }) => verdict !== 'blocked') ?? ways[0];
  const internet = wayTo(view, from, internetEnd(view), WEB, subject);
  const shown = (way?: Way): Fields | undefined =>
    way && {
      verdict: way.isFiltered ? 'filtered' : way.verdict,
      decided_by: way.verdict === 'allowed' ? undefined : way.decidedBy,
    };
  return {
    shown: { access: { dns: shown(dns), internet: shown(internet) } },
    problems: [
      // Clients may be told of another DNS server by a DHCP server that is not the gateway.
      ...(dns ? judgeWay('dns', dns, handedOut.length > 0) : []),
      ...judgeWay('internet', internet, true),
    ],
    doubts: [
      ...(isInDoubt(dns) ? ['a rule may block its DNS'] : []),
      ...(isInDoubt(internet) ? ['a rule may block some of its internet traffic'] : []),
    ],
  };
}

function isOpen({ verdict }: Way): boolean {
  return verdict === 'allowed' || verdict === 'redirected';
}

function isInDoubt(way?: Way): boolean {
  return way?.verdict === 'unknown' && !way.isFiltered;
}

function wayTo(view: SiteView, from: End, to: End, asked: typeof DNS, { now }: Subject): Way {
  const question = { from, to, service: { ...parseService(asked.port, asked.protocol), at: now } };
  const parts = partsOf(view.model, question).filter(({ isIpv6 }) => !isIpv6);
  const { verdict, otherwise, summary, decided_by } = answerTo(view, question, parts);
  const isRedirected =
    asked === DNS &&
    parts.length > 0 &&
    parts.every((part) => part.isDiverted || part.decidedBy?.type === 'content_filter');
  const blocked = union(
    parts.flatMap((part) => (part.verdict === 'blocked' ? [part.flows.destination] : [])),
  );
  const blocksLittle = (of: unknown): boolean =>
    asked === WEB && of === 'partial' && isBlocklist(blocked);
  const doubts = parts.flatMap((part) => (part.verdict === 'unknown' ? part.doubts : []));
  const check = { tool: 'check_access', args: { from: from.id, to: to.id, ...asked } };
  return {
    verdict: isRedirected ? 'redirected' : textOf(verdict),
    summary: textOf(summary).replace(/\.$/, ''),
    decidedBy: decided_by,
    isBlocklist: blocksLittle(verdict),
    isFiltered:
      (otherwise === 'allowed' || blocksLittle(otherwise)) &&
      doubts.every(({ doubt = '' }) => BY_CONTENT.test(doubt)),
    remedy() {
      const [only, ...others] =
        verdict === 'blocked' ? recordsIn(howToAllow(view, question, parts, '').to_allow) : [];
      // Several calls would swell the reply, and `check_access` lists them.
      return only && others.length === 0
        ? [preview(textOf(only.tool), fieldsIn(only.arguments))]
        : [check];
    },
  };
}

function judgeWay(name: string, way: Way, isNeeded: boolean): Problem[] {
  if (isOpen(way) || way.isBlocklist) return [];
  const found =
    way.verdict === 'blocked' && isNeeded
      ? problem(`blocked.${name}`, 'critical', way.summary, 'Allow it, unless the block is meant.')
      : problem(
          `access.${name}`,
          way.verdict === 'partial' && isNeeded ? 'warning' : 'info',
          way.summary,
          'If only some sites or apps fail, look at this rule.',
        );
  return [{ ...found, next: way.remedy() }];
}
