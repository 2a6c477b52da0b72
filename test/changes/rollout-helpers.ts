import type { Simulator } from '../../src/simulator/index.js';
import { newForward } from './forwards.js';
import { calls } from './set-calls.js';

/** Two steps on each site. */
export const STANDARD = calls(
  ['create_port_forward', newForward('First', { dst_port: '7001' })],
  ['create_port_forward', newForward('Standard')],
);

export const statesOf = ({ sites }) => sites.map(({ state }) => state);

/** For each site, how many of the two records it has. */
export const recordsOf = (simulator: Simulator) =>
  simulator.state.network.site.siblings.map(
    (site) =>
      site.rows('portforward').filter(({ name }) => name === 'First' || name === 'Standard').length,
  );

export const writesOf = (simulator: Simulator) => simulator.requests.filter(({ write }) => write);
