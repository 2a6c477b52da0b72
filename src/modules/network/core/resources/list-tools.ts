import type { Fields, ToolCall } from '../../../../index.js';
import type { Resource } from './resource.js';

/** With a record, the tool that lists that one. */
export function listToolOf({ type, section, listTool }: Resource, record: Fields = {}): string {
  const own = type === 'network' ? NETWORK_LIST_TOOLS.get(record.purpose) : listTool;
  return own ?? `list_${section ?? `${type}s`}`;
}

/** Whether a tool that spans resources may show the caller the records of this one. */
function mayList(call: Pick<ToolCall, 'mayRead'>, resource: Resource): boolean {
  return call.mayRead(listToolOf(resource));
}

/** WANs and VPNs are networks that have lists of their own. By `purpose`. */
const NETWORK_LIST_TOOLS = new Map<unknown, string>([
  ['wan', 'list_wans'],
  ['remote-user-vpn', 'list_vpn_servers'],
  ['vpn-client', 'list_vpn_clients'],
  ['site-vpn', 'list_vpn_tunnels'],
]);

export function maySeeNetwork(call: Pick<ToolCall, 'mayRead'>, { purpose }: Fields): boolean {
  const tool = NETWORK_LIST_TOOLS.get(purpose);
  return !tool || call.mayRead(tool);
}

/** As `mayList`, for a tool that needs every record: a backup of some would have the rest deleted. */
export function mayListAll(call: Pick<ToolCall, 'mayRead'>, resource: Resource): boolean {
  const parts = resource.type === 'network' ? [...NETWORK_LIST_TOOLS.values()] : [];
  return mayList(call, resource) && parts.every(call.mayRead);
}
