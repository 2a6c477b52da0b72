import { directionOf, isOpening } from './direction.js';
import type { ChangedFlows } from './outcomes.js';
import { ANY_FLOW, ANY_PORT, EPHEMERAL_PORTS, split } from '../flows.js';
import { difference, includes, overlap, type Ranges, union } from '../ranges.js';
import type { Rule } from '../site-model.js';

// A sender can choose its source port, so a rule that admits only port 53 still opens a way in.

/** The ephemeral ports, and the others that a user's rule may let further than those. */
export function sourcePortsOf(rules: readonly Rule[]): Ranges {
  const favoured = rules
    .filter(({ flows }) => !includes(flows.sourcePort, ANY_PORT))
    .filter(({ isPredefined, type }) => !isPredefined && type !== 'built_in')
    .filter(({ states }) => states.includes('new'))
    .map(({ action, sendsTo, flows: { sourcePort } }) => {
      if (action === 'allow' || sendsTo) return sourcePort;
      return overlap(sourcePort, EPHEMERAL_PORTS) ? difference(ANY_PORT, sourcePort) : [];
    });
  return union([EPHEMERAL_PORTS, ...favoured]);
}

/** No client needs an unusual source port, so there only a request that gets further counts. */
export function fromPortsThatCount(changed: ChangedFlows): ChangedFlows[] {
  if (isOpening(directionOf(changed)) && !changed.was?.stopsReply) return [changed];
  const flows = split(changed.flows, { ...ANY_FLOW, sourcePort: EPHEMERAL_PORTS }).inside;
  return flows ? [{ ...changed, flows }] : [];
}
