import type { Tone } from './pill';

/** One colour for each outcome in every view. Only what fully happened is green. */
export const TONES = {
  success: 'good',
  applied: 'good',
  applying: 'info',
  pending_approval: 'info',
  pending_confirmation: 'neutral',
  dry_run: 'neutral',
  undone: 'neutral',
  rejected: 'neutral',
  withdrawn: 'neutral',
  expired: 'neutral',
  refused: 'warn',
  unverified: 'warn',
  unknown: 'warn',
  partial: 'bad',
  interrupted: 'bad',
  failed: 'bad',
  error: 'bad',
} as const satisfies Record<string, Tone>;
