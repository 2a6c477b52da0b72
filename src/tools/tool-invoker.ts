import { Injectable } from '@nestjs/common';
import pTimeout from 'p-timeout';
import { ToolError } from '../common/errors.js';
import type { ToolCall } from './tool.decorator.js';
import type { ModuleTool } from './tool-definition.js';

/** Above the longest wait for a console, so that the clearer error comes first. */
const DEFAULT_TIMEOUT_MS = 90_000;

/** Runs a module's method, so that one that hangs fails its own call and nothing else. */
@Injectable()
export class ToolInvoker {
  async invoke(tool: ModuleTool, args: object, call: ToolCall): Promise<unknown> {
    const { name, timeoutMs = DEFAULT_TIMEOUT_MS } = tool;
    // Only what ToolCall promises: the rest of an invocation is the host's.
    const narrowed = {
      now: call.now,
      get signal(): AbortSignal {
        return call.signal;
      },
    };
    return pTimeout(Promise.resolve(tool.method(args, narrowed)), {
      milliseconds: timeoutMs,
      fallback: () => {
        throw new ToolError(
          'timeout',
          `Tool '${name}' gave no answer within ${timeoutMs / 1000} s.`,
        );
      },
    });
  }
}
