import type { SimulatorOptions } from './simulated-app.js';

/** The options that choose Network's release and records. A running simulator can take new ones. */
export const SEED_OPTIONS = [
  'profile',
  'migrated',
  'secondWan',
  'express',
  'aggregate',
  'privateKeys',
  'troubled',
  'clients',
  'devices',
] as const;

export type Seed = Pick<SimulatorOptions, (typeof SEED_OPTIONS)[number]>;
