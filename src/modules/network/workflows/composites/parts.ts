import type { Fields, Step, StepOutcome } from '../../../../index.js';

/** The records of a composite by their type, as planned or as stored. */
export type Parts = (type: string) => Fields[];

export function planned(steps: readonly Step[]): Parts {
  return (type) => steps.filter((step) => step.type === type).map((step) => step.after ?? {});
}

export function stored(outcomes: readonly StepOutcome[]): Parts {
  return (type) => outcomes.filter(({ step }) => step.type === type).map(({ record }) => record);
}

/** The firewall keys of a composite's envelope. A site has rules or policies, never both. */
export function firewallOf(parts: Parts): Fields {
  const policies = parts('firewall_policy');
  return {
    firewall_rule: parts('firewall_rule')[0] ?? null,
    firewall_group: parts('firewall_group')[0],
    firewall_policy: policies[0],
    firewall_policies: policies.length > 1 ? policies : undefined,
  };
}

export const ALL_OR_NOTHING = 'If a step fails, the earlier ones are reversed.';
