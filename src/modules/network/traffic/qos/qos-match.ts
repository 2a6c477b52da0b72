import { type Fields, textOf, ToolError } from '../../../../index.js';
import { formats, given } from '../../core/index.js';

/** The list that counts under each `matching_target`, and the form of its entries. */
type Targets = Readonly<Record<string, readonly [string, formats.Format]>>;

const country = formats.matching('a two-letter country code', /^[A-Z]{2}$/, formats.upperCase);

const SOURCES: Targets = {
  CLIENT: ['client_macs', formats.macAddress],
  NETWORK: ['network_ids', formats.trimmed],
};

const DESTINATIONS: Targets = {
  APP: ['app_ids', formats.wholeNumber],
  APP_CATEGORY: ['app_category_ids', formats.wholeNumber],
  IP: ['ips', formats.addresses],
  WEB: ['web_domains', formats.domainName],
  REGION: ['regions', country],
};

export const qosSource: formats.Format<Fields> = (value, field) => match(SOURCES, value, field);

export const qosDestination: formats.Format<Fields> = (value, field) => {
  const side = match(DESTINATIONS, value, field);
  const port = side.port ? formats.ports(side.port, `${field}.port`) : undefined;
  return given({
    ...(['IP', 'WEB'].includes(textOf(side.matching_target)) && {
      matching_target_type: 'SPECIFIC',
    }),
    port_matching_type: 'ANY',
    ...side,
    ...(port && { port, port_matching_type: 'SPECIFIC' }),
  });
};

/** The console reads only the list that `matching_target` names, so that follows from the lists. */
function match(targets: Targets, value: unknown, field: string): Fields {
  const side = given(formats.object(value, field));
  const lists = Object.values(targets).map(([list]) => list);
  const used = Object.entries(targets).flatMap(([matching_target, [list, item]]) => {
    const entries = formats.filterOf(item)(side[list], list);
    return entries.length > 0 ? [{ matching_target, [list]: entries }] : [];
  });
  const stray = Object.keys(side).find((name) => name !== 'port' && !lists.includes(name));
  const lacksList =
    textOf(side.matching_target) in targets && side.matching_target_type !== 'OBJECT';
  if (used.length > 1 || (used.length === 0 && (lacksList || (stray && !side.matching_target)))) {
    throw new ToolError('invalid', `${field} matches on one of ${lists.join(', ')}.`);
  }
  return { matching_target: 'ANY', ...side, ...used[0] };
}
