import { omit } from 'es-toolkit/object';
import { type Fields, textOf } from '../../../../index.js';
import { formats, objectOf, type Selectors, withSelectorType } from '../../core/index.js';

export const qosSide = objectOf({
  client_macs: formats.filterOf(formats.macAddress),
  network_ids: formats.filterOf(formats.trimmed),
  app_ids: formats.filterOf(formats.wholeNumber),
  app_category_ids: formats.filterOf(formats.wholeNumber),
  ips: formats.filterOf(formats.addresses),
  web_domains: formats.filterOf(formats.domainName),
  regions: formats.filterOf(formats.country),
  port: formats.ports,
});

const SOURCES: Selectors = {
  typeField: 'matching_target',
  any: 'ANY',
  fields: { CLIENT: ['client_macs'], NETWORK: ['network_ids'] },
};

const DESTINATIONS: Selectors = {
  typeField: 'matching_target',
  any: 'ANY',
  fields: {
    APP: ['app_ids'],
    APP_CATEGORY: ['app_category_ids'],
    IP: ['ips', 'ip_group_id'],
    WEB: ['web_domains', 'web_group_id'],
    REGION: ['regions'],
  },
};

/** Addresses and domains are either listed in the rule or kept in a group. */
const LIST_OR_GROUP: Selectors = {
  typeField: 'matching_target_type',
  fields: { SPECIFIC: ['ips', 'web_domains'], OBJECT: ['ip_group_id', 'web_group_id'] },
};

const PORTS: Selectors = {
  typeField: 'port_matching_type',
  any: 'ANY',
  fields: { SPECIFIC: ['port'], OBJECT: ['port_group_id'] },
};

export function qosSource(name: string, asked: Fields, stored: unknown): Fields {
  return withSelectorType(SOURCES, name, asked, stored);
}

export function qosDestination(name: string, asked: Fields, stored: unknown): Fields {
  const ported = withSelectorType(PORTS, name, asked, stored);
  const side = withSelectorType(DESTINATIONS, name, ported, stored);
  return ['IP', 'WEB'].includes(textOf(side.matching_target))
    ? withSelectorType(LIST_OR_GROUP, name, side, stored)
    : omit(side, [LIST_OR_GROUP.typeField]);
}
