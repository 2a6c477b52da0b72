import type { Grant } from '../caller.js';
import { allows, holdsRole } from '../grants.js';
import type { GrantableNames } from '../known-names.js';

/** An approver must hold the tool of the change, so `approve` is of no use without one. */
export function approveWarnings(grants: readonly Grant[], known: GrantableNames): string[] {
  if (!holdsRole({ grants }, 'approve') || allowsWrites(grants, known)) return [];
  return [
    'This token can approve nothing: an approver also needs the tools of the changes that it decides on. Add a grant such as network.',
  ];
}

export function allowsWrites(grants: readonly Grant[], known: GrantableNames): boolean {
  return known.tools.some(
    (tool) =>
      tool.effect !== 'read' && known.controllers.some((name) => allows({ grants }, tool, name)),
  );
}
