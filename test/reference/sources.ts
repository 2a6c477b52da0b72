import { DEVICE_SOURCES } from './device-sources.js';
import type { Source } from './source.js';
import { TRAFFIC_SOURCES } from './traffic-sources.js';

const NOTES = 'field-notes-network.md';
const PHP_CLIENT = 'Art-of-WiFi/UniFi-API-client @ acc7835';
const SIRKIRBY = 'sirkirby/unifi-mcp @ 727a768';

const commands = (manager: string, ...names: string[]) =>
  names.map((name) => `cmd/${manager} ${name}`);

const reports = ['5minutes', 'hourly', 'daily', 'monthly'].flatMap((interval) =>
  ['site', 'ap', 'gw', 'user'].map((subject) => `stat/report/${interval}.${subject}`),
);

const flowEnds = ['source', 'destination'].flatMap((end) =>
  'domain host ip mac network_id port region zone_id'.split(' ').map((field) => `${end}_${field}`),
);

export const SOURCES: Source[] = [
  { at: ['networkconf'], fields: 'ipv6_aliases', from: `${NOTES}, 10.4.57` },
  { at: ['networkconf'], fields: 'dhcp_relay_servers', from: 'jamesbraid/go-unifi, 10.4.57' },
  {
    at: ['setting/usg'],
    fields: 'mdns_enabled',
    values: 'timeout_setting_preference=reduced',
    from: 'jamesbraid/go-unifi, 10.5.67',
  },
  { at: ['user'], fields: 'noted', from: `${NOTES}, 11.0.99` },
  {
    at: ['firewall-policies'],
    fields: `report_flow source.regions source.web_domains source.app_ids source.app_category_ids
      destination.mac destination.macs destination.client_macs destination.match_mac`,
    from: 'firewall/README.md',
  },
  {
    at: commands('stamgr', 'block-sta', 'unblock-sta', 'kick-sta', 'unauthorize-guest'),
    fields: 'mac',
    from: PHP_CLIENT,
  },
  { at: commands('stamgr', 'forget-sta'), fields: 'macs', from: PHP_CLIENT },
  {
    at: commands('stamgr', 'authorize-guest'),
    fields: 'mac minutes up down bytes',
    from: PHP_CLIENT,
  },
  {
    at: commands('hotspot', 'create-voucher', 'delete-voucher'),
    fields: 'n note expire quota up down bytes',
    from: PHP_CLIENT,
  },
  { at: commands('evtmgr', 'archive-alarm', 'archive-all-alarms'), from: PHP_CLIENT },
  { at: commands('backup', 'backup', 'list-backups'), fields: 'days', from: PHP_CLIENT },
  { at: commands('backup', 'delete-backup'), fields: 'filename', from: SIRKIRBY },
  { at: ['list/alarm'], fields: 'archived', from: PHP_CLIENT },
  { at: ['stat/guest', 'stat/rogueap'], fields: 'within', from: PHP_CLIENT },
  { at: ['stat/event'], fields: 'within _start _limit _sort', from: PHP_CLIENT },
  { at: ['stat/session'], fields: 'type start end mac', from: PHP_CLIENT },
  {
    at: [...reports, 'stat/report/archive.speedtest'],
    fields: 'attrs start end mac',
    from: PHP_CLIENT,
  },
  {
    at: ['system-log/all', 'system-log/critical', 'system-log/threat-alert'],
    fields: 'pageNumber pageSize timestampFrom timestampTo threatTypes',
    from: NOTES,
  },
  {
    at: ['system-log/all'],
    fields: 'categories clientDeviceMacs',
    from: 'Ozark-Connect/NetworkOptimizer, UniFiApiClient.cs',
  },
  {
    at: ['traffic-flows'],
    fields: `${flowEnds.join(' ')} action direction except_for in_network_id out_network_id
      next_ai_query policy policy_type protocol risk search_text service skip_count pageNumber
      pageSize timestampFrom timestampTo`,
    from: SIRKIRBY,
  },
  {
    at: ['firewall-policies/batch-reorder'],
    fields: 'source_zone_id destination_zone_id before_predefined_ids after_predefined_ids',
    from: 'alexklibisz/terraform-provider-terrifi; liambeeton/unifig, 10.6.101',
  },
  {
    at: ['global/config/network'],
    fields: 'mdns_enabled_for mdns_enabled_for_network_ids',
    from: 'jamesbraid/go-unifi, Network 11',
  },
  ...DEVICE_SOURCES,
  ...TRAFFIC_SOURCES,
];
