import type { AccessVerdict } from '../api/access';
import type { Mark } from './matrix';

/** None is green: whether open or blocked is the good news depends on the two ends. */
export const VERDICTS: Record<AccessVerdict, Mark> = {
  allowed: { label: 'Open', sign: '●', tone: 'info', fill: 'solid' },
  partial: { label: 'Partly open', sign: '◐', tone: 'info', fill: 'soft' },
  blocked: { label: 'Blocked', sign: '×', tone: 'neutral', fill: 'none' },
  unknown: { label: 'Unknown', sign: '?', tone: 'warn', fill: 'hatched' },
};
