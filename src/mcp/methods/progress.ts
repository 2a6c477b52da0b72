import { type Fields, fieldsIn } from '../../common/json.js';
import type { ReportProgress } from '../../common/async/progress.js';
import { redactText } from '../../common/redact.js';
import { isRequestId } from '../json-rpc.js';
import type { Channel } from '../protocol.js';

const MAX_MESSAGE_LENGTH = 200;
/** Reports within one percent are this far apart, so a restore of thousands of steps sends few. */
const REPEAT_AFTER_MS = 1_000;
/** The protocol wants a higher number each time, also from work that only says it is still waiting. */
const SMALLEST_ADVANCE = 0.001;

/** Sends reports as `notifications/progress`. Undefined unless the client asked for them. */
export function progressFor(
  { _meta: meta }: Fields,
  channel?: Channel,
): ReportProgress | undefined {
  if (meta === undefined || !channel) return undefined;
  const { progressToken } = fieldsIn(meta);
  if (!isRequestId(progressToken)) return undefined;

  let last = { progress: -Infinity, percent: NaN, at: 0 };
  return (done, total, text) => {
    if (!Number.isFinite(done + total)) return;
    const [percent, at] = [Math.floor((100 * done) / total), performance.now()];
    if (percent === last.percent && at - last.at < REPEAT_AFTER_MS) return;
    const progress = Math.max(done, last.progress + SMALLEST_ADVANCE);
    last = { progress, percent, at };
    const message = redactText(text).slice(0, MAX_MESSAGE_LENGTH);
    channel.notify('notifications/progress', { progressToken, progress, total, message });
  };
}
