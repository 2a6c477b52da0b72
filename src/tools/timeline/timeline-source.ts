import { DiscoveryService } from '@nestjs/core';
import type { Fields } from '../../common/json.js';

/** What `get_timeline` asks of a source. Times are epoch milliseconds, and both ends count. */
export interface TimelineQuery {
  readonly controller: string;
  readonly from: number;
  readonly to: number;
  /** Reading may stop after the latest this many events. Then set `more`. */
  readonly limit: number;
  readonly signal: AbortSignal;
  /** Whether the caller may call that tool on this controller. */
  readonly mayCall: (tool: string) => boolean;
  /** False only if the caller is denied that tool of the same module, as in `ToolCall`. */
  readonly mayRead: (tool: string) => boolean;
}

export interface PictureCall {
  readonly tool: string;
  /** The host adds `controller`. */
  readonly arguments: Fields;
}

export interface TimelineEvent {
  /** Epoch milliseconds. */
  readonly at: number;
  /** One word to filter by, such as `door` or `alarm`. */
  readonly kind: string;
  /** A short sentence with names, not ids. */
  readonly text: string;
  /** An event that two sources of one module give is shown once, as the one declared first has it. */
  readonly id?: string;
  /** More for `search` and `fields`, such as the id that another tool takes. */
  readonly fields?: Fields;
  /** Events of one series, such as a device's reconnects, share a row if they follow closely. */
  readonly series?: string;
  /** It carries on or ends what its series began, as leaving does, and joins that row however late. */
  readonly continues?: boolean;
  /** The call that returns its picture. It is shown only to a caller who may make it. */
  readonly picture?: PictureCall;
  /** Ids or MACs of the cameras that watch the place. Their nearest picture stands in for its own. */
  readonly watchedBy?: readonly string[];
  /** For a camera's event: the camera's id and MAC, and the picture that other events may borrow. */
  readonly footage?: { readonly camera: readonly string[]; readonly picture: PictureCall };
}

export interface TimelineEvents {
  /** In any order. The host drops those outside the period. */
  readonly events: readonly TimelineEvent[];
  /** Older events were left unread. The host asks for them on a later page. */
  readonly more?: boolean;
  /** Why events may be missing for good, one sentence each. */
  readonly gaps?: readonly string[];
}

export const TimelineSourceMetadata = DiscoveryService.createDecorator<string>();

/**
 * Marks a method that adds events to `get_timeline`, for the callers who may call `tool`. It takes a
 * `TimelineQuery` and returns `TimelineEvents`, or undefined if the controller has no such source.
 */
export function TimelineSource(tool: string): MethodDecorator {
  return TimelineSourceMetadata(tool);
}
