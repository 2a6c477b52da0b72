import { quotedName } from '../../../../internal.js';
import type { Rule } from '../../model/index.js';
import { listToolOfRule } from '../site/site-lists.js';
import { listToolOfNetwork, maySee, type SiteView } from '../site/site-view.js';

/** The record behind a rule. One that the caller may not list has neither id nor name. */
export interface RuleReference {
  readonly type: string;
  readonly id: string | null;
  readonly name: string | null;
}

const NOUNS: Readonly<Record<string, string>> = {
  built_in: "the console's own rule",
  acl_rule: 'ACL rule',
  nat_rule: 'NAT rule',
  upnp_mapping: 'UPnP mapping',
  wlan: 'Wi-Fi',
  shut_port: 'the disabled port',
  port_isolation: 'the isolation of',
  client: 'the block on client',
};

const REDIRECTS = ['port_forward', 'nat_rule', 'content_filter'];

/** A generated policy shows the name of the record that it was made for. */
export function maySeeRule(view: SiteView, rule: Rule): boolean {
  const { redirects, objects } = view.model;
  const cause =
    rule.origin && [...redirects, ...objects.policies].find(({ id }) => id === rule.origin);
  if (cause && !maySee(view, listToolOfRule(cause))) return false;
  const network =
    rule.type === 'network' ? view.model.networks.find(({ id }) => id === rule.id) : undefined;
  return maySee(view, network ? listToolOfNetwork(view, network) : listToolOfRule(rule));
}

export function referenceTo(view: SiteView, rule: Rule): RuleReference {
  const { type, id, name } = rule;
  return maySeeRule(view, rule) ? { type, id, name } : { type, id: null, name: null };
}

/** What a site with legacy rules lets in for a VPN, which the console stores as a network. */
export function isVpnPort({ type, action }: Rule): boolean {
  return type === 'network' && action === 'allow';
}

/** Such as `firewall policy 'Block IoT'`. */
export function describeRule(view: SiteView, rule: Rule): string {
  if (!maySeeRule(view, rule)) return 'a rule that this client may not list';
  if (isVpnPort(rule)) return `VPN ${quotedName(rule.name)}`;
  return `${NOUNS[rule.type] ?? rule.type.replaceAll('_', ' ')} ${quotedName(rule.name)}`;
}

/** Such as `firewall policy 'No games' may block it, since it matches by application`. */
export function describeDoubt(view: SiteView, rule: Rule): string {
  const isRedirect = rule.action === 'block' && !rule.isPredefined && REDIRECTS.includes(rule.type);
  const effect = isRedirect
    ? 'send it elsewhere'
    : rule.action === 'block'
      ? 'block it'
      : 'let it pass';
  return `${describeRule(view, rule)} may ${effect}${sinceOf(view, rule)}`;
}

/** Why the rule is in doubt, to follow a clause. */
export function sinceOf(view: SiteView, rule: Rule): string {
  return rule.doubt && maySeeRule(view, rule) ? `, since ${rule.doubt}` : '';
}
