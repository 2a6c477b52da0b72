import { type Fields, numberOf, textOf } from '../../../../index.js';
import { labelOf } from '../../devices/devices.js';
import { type ClientMove, moveOf } from '../../monitoring/logs/client-moves.js';
import { slotOf, timeOf } from '../../monitoring/logs/system-log.js';
import { CLIENT_THRESHOLDS, THRESHOLDS } from '../rules/thresholds.js';
import { type Examination, type Problem, problem, type Subject } from './subject.js';

const LATEST = 5;

interface Move {
  readonly at: number;
  readonly event: ClientMove['move'];
  readonly device?: string;
  readonly from?: string;
  readonly signal_dbm?: number;
}

/** Its drops and roams of the last day. */
export function examineHistory(subject: Subject): Examination {
  const { log } = subject.readings;
  if (!log?.rows) return { problems: [] };
  const moves = movesIn(log.rows, subject);
  const only = (...events: Move['event'][]): Move[] =>
    moves.filter(({ event }) => events.includes(event));
  const drops = countReturns(
    only('connected', 'disconnected'),
    (earlier, later) => earlier.event === 'disconnected' && later.event === 'connected',
  );
  const roamsBack = countReturns(
    only('roamed'),
    (earlier, later) => !!earlier.from && earlier.from === later.device,
  );
  return {
    shown: {
      history: {
        hours: THRESHOLDS.window_hours,
        disconnects: only('disconnected').length,
        quick_reconnects: drops,
        roams: only('roamed').length,
        latest: moves
          .slice(0, LATEST)
          .map(({ at, ...move }) => ({ time: subject.clock(at), ...move })),
      },
    },
    problems: [...judgeDrops(drops, subject.client), ...judgeRoams(roamsBack)],
  };
}

function movesIn(log: readonly Fields[], { client, rows }: Subject): Move[] {
  const nameOfDevice = (mac: unknown): string => {
    const device = rows('devices').find((each) => each.mac === mac);
    return device ? labelOf(device) : '';
  };
  return log.flatMap((row) => {
    const named = (slot: string): string => textOf(slotOf(row, slot).name);
    const { move: event, mac } = moveOf(row) ?? {};
    const at = timeOf(row);
    if (mac !== client.mac || !event || at === undefined) return [];
    return {
      at,
      event,
      device:
        named('DEVICE_TO') || named('DEVICE') || nameOfDevice(row.ap_to ?? row.ap) || undefined,
      from: named('DEVICE_FROM') || nameOfDevice(row.ap_from) || undefined,
      signal_dbm: numberOf(named('SIGNAL_STRENGTH')),
    };
  });
}

/** How often a move quickly reverses the one before it. `moves` has the latest first. */
function countReturns(
  moves: readonly Move[],
  reverses: (earlier: Move, later: Move) => boolean,
): number {
  return moves.filter((later, index) => {
    const earlier = moves[index + 1];
    const limit = CLIENT_THRESHOLDS.quick_return_seconds * 1000;
    return earlier && later.at - earlier.at <= limit && reverses(earlier, later);
  }).length;
}

function judgeDrops(drops: number, { is_wired }: Fields): Problem[] {
  if (drops < CLIENT_THRESHOLDS.drops) return [];
  const fact = `It dropped and came straight back ${drops} times in ${THRESHOLDS.window_hours} hours`;
  const advice = is_wired
    ? 'Try another cable, and check its power supply.'
    : "Look for a weak signal, a minimum RSSI on the radio, or the client's own power saving.";
  return [problem('client.drops', 'warning', fact, advice)];
}

function judgeRoams(returns: number): Problem[] {
  if (returns < CLIENT_THRESHOLDS.roams_back) return [];
  const fact = `It roamed straight back to the access point that it had left ${returns} times`;
  const advice = 'It hears two about equally well. Lower the power of one with set_radio_tx_power.';
  return [problem('wifi.roaming', 'warning', fact, advice)];
}
