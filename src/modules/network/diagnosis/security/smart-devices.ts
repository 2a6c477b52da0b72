import { type Fields, numberOf, textOf } from '../../../../index.js';
import { flatMapInTurns } from '../../../../internal.js';
import { groupBy } from 'es-toolkit/array';
import { hostWithMac, type Network } from '../../model/index.js';
import { labelOf, networkEnd } from '../../reachability/ends.js';
import { blockCall } from './block-call.js';
import { type Check, type Finding, type Review } from './check.js';
import {
  evidenceOf,
  innerNetworks,
  isUserMade,
  opensManyHosts,
  opensManyPorts,
  openTo,
} from './traffic.js';

const MAX_NAMED = 10;

/** Names by which people mark a network for cameras or smart devices. */
const FOR_DEVICES =
  /\biot\b|camera|\bcams?\b|cctv|surveil|protect|security|smart|things|automation/i;

/** By the console's fingerprint (`dev_cat`), the name, or the maker of the network chip. */
const KINDS = [
  {
    noun: 'a camera',
    categories: [9, 57, 106, 147, 161],
    name: /camera|\b(ip)?cam\b|doorbell|\buvc\b/i,
    maker: /hikvision|dahua|reolink|amcrest|axis comm|wyze|arlo|foscam/i,
  },
  {
    noun: 'a smart device',
    categories: [35, 42, 53, 63, 133],
    name: /thermostat|\bplug\b|\bbulb\b|shelly|tasmota|\besp(32|8266)?\b/i,
    maker: /espressif|tuya|allterco|shelly|itead|signify|ecobee|nest labs/i,
  },
];

const wordsOf = (name: unknown): string => textOf(name).replaceAll('_', ' ');
const isForDevices = ({ name }: Network): boolean => FOR_DEVICES.test(wordsOf(name));

function isTrusted(network: Network): boolean {
  const { kind, isIsolated, isDefault, zone } = network;
  const isInternal = (zone?.kind ?? 'internal') === 'internal';
  return (
    kind === 'lan' && !isIsolated && (isDefault === true || (isInternal && !isForDevices(network)))
  );
}

export const smartDevices: Check = {
  id: 'cameras_and_iot',
  shows: ['list_networks', 'list_clients', 'list_firewall_zones'],
  needs: 'all',
  async run(review) {
    const networks = innerNetworks(review);
    const trusted = networks.filter(isTrusted);
    const apart = networks.filter((network) => isForDevices(network) && !isTrusted(network));
    return [
      ...misplaced(review, trusted),
      ...(await flatMapInTurns(apart, (network) => unseparated(review, network, trusted))),
    ];
  },
};

/** Such as `a camera, by its name`. Undefined for any other client. */
function smartKindOf(client: Fields): string | undefined {
  const kinds = KINDS.flatMap(({ noun, categories, name, maker }) => [
    categories.includes(numberOf(client.dev_cat) ?? 0) && `${noun}, by the console's fingerprint`,
    [client.name, client.hostname].some((text) => name.test(wordsOf(text))) &&
      `${noun}, by its name`,
    maker.test(textOf(client.oui)) && `${noun}, by its maker`,
  ]);
  return kinds.find((kind) => kind !== false);
}

function misplaced({ records, model }: Review, trusted: readonly Network[]): Finding[] {
  const found = (records.connected ?? []).flatMap((record) => {
    const [kind, host] = [smartKindOf(record), hostWithMac(model, textOf(record.mac))];
    return kind && host?.network && trusted.includes(host.network)
      ? [{ network: host.network.name, text: `${labelOf(host)} seems to be ${kind}` }]
      : [];
  });
  return Object.entries(groupBy(found, ({ network }) => network)).map(([network, hosts]) => ({
    severity: 'medium',
    subject: `network '${network}'`,
    finding: `This trusted network holds cameras or smart devices (${hosts.length}), which are seldom patched.`,
    evidence: hosts.slice(0, MAX_NAMED).map(({ text }) => `${text}.`),
    advice: 'Move them to a network of their own. create_iot_network builds one.',
  }));
}

function unseparated(review: Review, network: Network, trusted: readonly Network[]): Finding[] {
  // The check of isolation reports the holes in an isolated network.
  if (network.isIsolated) return [];
  const open = openTo(review, networkEnd(review, network), trusted).filter(
    (each) => opensManyPorts([each]) && opensManyHosts(review, [each]),
  );
  const byDefault = open.every(({ parts }) => parts.every((part) => !isUserMade(part)));
  if (open.length === 0) return [];
  const to = open.flatMap((each) => each.to.endpoints[0]?.network ?? []);
  return [
    {
      severity: 'medium',
      subject: `network '${network.name}'`,
      finding:
        'By its name it is for cameras or smart devices, yet it reaches trusted networks on most ports.',
      evidence: evidenceOf(review, open),
      fix: byDefault
        ? blockCall(review, {
            name: `Block ${network.name} from trusted networks`,
            from: network,
            to,
          })
        : undefined,
      advice: byDefault
        ? 'First allow what the devices need there, such as a recorder or a hub.'
        : 'One of your rules allows it, and check_access names it. Narrow it to what the devices need.',
    },
  ];
}
