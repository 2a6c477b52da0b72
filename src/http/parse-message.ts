import { ToolError } from '../common/errors.js';
import { MAX_NESTING, MAX_VALUES } from './limits.js';

export class MalformedMessage extends ToolError {
  constructor(message: string) {
    super('invalid', message);
  }
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A client's JSON, within the limits; undefined when it sent none. */
export function parseMessage(bytes: Uint8Array): unknown {
  assertWithinLimits(bytes);
  try {
    const text = utf8.decode(bytes);
    return text.trim() === '' ? undefined : JSON.parse(text);
  } catch {
    // The parser's own message quotes the input, which may hold a passphrase.
    throw new MalformedMessage('The message is not valid JSON in UTF-8.');
  }
}

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,[]{}');

/** Counts punctuation before parsing, since the parse itself is what would use up the memory. */
function assertWithinLimits(bytes: Uint8Array): void {
  let depth = 0;
  let values = 0;
  let quoted = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    const opens = byte === OPEN_ARRAY || byte === OPEN_OBJECT;
    // Inside strings too: an argument may be JSON text, which is parsed in its turn.
    if ((opens || byte === COMMA) && ++values > MAX_VALUES) {
      throw new MalformedMessage(`The message has over ${MAX_VALUES} values.`);
    }
    if (byte === QUOTE) quoted = !quoted;
    else if (quoted) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if (opens && ++depth > MAX_NESTING) {
      throw new MalformedMessage(`The message is nested over ${MAX_NESTING} levels deep.`);
    }
  }
}
