import type { FailureKind } from '../../common/errors.js';
import type { Picture } from './picture.js';

/** A call's result, ready for any interface. Equal reads of one console reply share one object. */
export interface Reply {
  /** The redacted result, or the error envelope. */
  readonly value: unknown;
  /** `value` as compact JSON. */
  readonly text: string;
  /** Undefined on success. */
  readonly failure?: FailureKind;
  readonly picture?: Picture;
}

export function replyOf(value: unknown): Reply {
  return { value, text: JSON.stringify(value) };
}
