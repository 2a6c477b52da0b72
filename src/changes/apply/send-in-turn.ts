import { ToolError } from '../../common/errors.js';
import type { ConsoleWriter } from '../../unifi/console.js';
import type { Step } from '../change.js';

/** A write may send back the rest of its record or list, which would undo an edit made since the read. */
export const MAX_READ_AGE_MS = 2_000;
/** After these a write goes as it is, or a busy console would leave its change half done. */
const MAX_RESTARTS = 4;

/**
 * Runs `send` with a writer that checks, after any wait for a rate limit, that the write may still go:
 * the lock is held, and what the handler read is recent. If it is not, `send` starts again.
 */
export async function sendInTurn<T>(
  { action }: Step,
  { unifi, lockLost }: { readonly unifi: ConsoleWriter; readonly lockLost: AbortSignal },
  send: (writer: ConsoleWriter) => Promise<T>,
): Promise<T> {
  const assertLocked = (): void => {
    if (lockLost.aborted)
      throw new ToolError('unavailable', 'The lock on the controller was lost.');
  };
  // A command sends nothing back. Any other step may, so no handler has to say whether it does.
  let restartsLeft = action === 'command' ? 0 : MAX_RESTARTS;
  const writer = Object.create(unifi) as ConsoleWriter;
  writer.send = async <Reply>(...[app, path, request]: Parameters<ConsoleWriter['send']>) => {
    const beforeSend = (waitedMs: number): void => {
      assertLocked();
      if (waitedMs > MAX_READ_AGE_MS && restartsLeft > 0) throw new StaleReadError();
    };
    const reply = await unifi.send<Reply>(app, path, { ...request, beforeSend });
    restartsLeft = 0;
    return reply;
  };
  for (; ; restartsLeft--) {
    assertLocked();
    try {
      return await send(writer);
    } catch (error) {
      if (!(error instanceof StaleReadError)) throw error;
    }
  }
}

class StaleReadError extends ToolError {
  constructor() {
    super('unavailable', 'The record may have changed while the write waited for its turn.');
  }
}
