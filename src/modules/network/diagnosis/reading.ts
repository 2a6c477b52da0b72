import { ConsoleError, type Fields, type ToolCall } from '../../../index.js';
import { isRouteMissing } from '../monitoring/logs/system-log.js';

/** How one read went. `unsupported` is a route that this firmware lacks, which is no fault. */
export interface Reading {
  readonly status: 'ok' | 'partial' | 'unsupported' | 'withheld' | 'failed';
  readonly rows?: readonly Fields[];
  /** The log holds more rows than were read. */
  readonly capped?: boolean;
  readonly error?: string;
}

type Read = () => Promise<Reading | readonly Fields[]>;

/** Reads what these tools show, unless one is denied. A console's failure becomes the status. */
export async function readAs(call: ToolCall, tools: string[], read: Read): Promise<Reading> {
  const denied = tools.find((tool) => !call.mayRead(tool));
  if (denied) return { status: 'withheld', error: `${denied} is denied to this caller.` };
  try {
    const result = await read();
    return 'status' in result ? result : { status: 'ok', rows: result };
  } catch (error) {
    if (error instanceof ConsoleError) return { status: 'failed', error: error.message };
    throw error;
  }
}

/** For a route that some firmware lacks. */
export function optional(read: Read, isMissing = isRouteMissing): Read {
  return () =>
    read().catch((error: unknown) => {
      if (!(error instanceof ConsoleError) || !isMissing(error)) throw error;
      return { status: 'unsupported', error: error.message };
    });
}
