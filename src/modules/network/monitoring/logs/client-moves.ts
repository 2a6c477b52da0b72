import { type Fields, textOf, valueAt } from '../../../../index.js';

/** By a log entry's key: the system log's, or that of the events before it. */
const MOVES = [
  ['connected', /^CLIENT_CONNECTED|^EVT_[WL][UG]_Connected/],
  ['disconnected', /^CLIENT_DISCONNECTED|^EVT_[WL][UG]_Disconnected/],
  ['roamed', /^CLIENT_ROAMED|^EVT_W[UG]_Roam$/],
] as const;

export interface ClientMove {
  readonly move: (typeof MOVES)[number][0];
  readonly mac: string;
  readonly isWired: boolean;
}

/** Undefined for a log entry that is no client's coming, going or roaming. */
export function moveOf(row: Fields): ClientMove | undefined {
  const key = textOf(row.key ?? row.event);
  const [move] = MOVES.find(([, pattern]) => pattern.test(key)) ?? [];
  const mac = textOf(valueAt(row, 'parameters.CLIENT.id') ?? row.user ?? row.guest).toLowerCase();
  return move && { move, mac, isWired: /_WIRED|^EVT_L/.test(key) };
}
