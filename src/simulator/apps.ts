import { simulateAccess } from './access/access.js';
import { simulateNetwork } from './network/network.js';
import { simulateProtect } from './protect/protect.js';

/** Each entry takes the `SimulatorOptions` and returns a `SimulatedApp`. */
export const APPS = {
  network: simulateNetwork,
  protect: simulateProtect,
  access: simulateAccess,
};

export type SimulatorState = {
  readonly [Name in keyof typeof APPS]: ReturnType<(typeof APPS)[Name]>['state'];
};
