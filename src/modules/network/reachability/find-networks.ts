import { ToolError } from '../../../index.js';
import type { End } from './ends.js';
import { lookUpEnd } from './find-end.js';
import type { SiteView } from './site/site-view.js';

const IN_MATRIX: readonly End['kind'][] = ['network', 'internet', 'gateway'];

/** The ends that a list of networks names. A network is meant before a client or zone of its name. */
export function findNetworks(view: SiteView, names: readonly string[]): End[] {
  return names
    .filter((name) => name.trim() !== '')
    .map((name) => {
      const end = lookUpEnd(view, name);
      if (!(end instanceof ToolError) && IN_MATRIX.includes(end.kind)) return end;
      const network = lookUpEnd(view, `network:${name.replace(/^\s*(network|vlan)\s*:/i, '')}`);
      if (network instanceof ToolError) throw network;
      return network;
    });
}
