import { minBy } from 'es-toolkit/array';
import type { FeedEvent } from './read-feeds.js';
import type { PictureCall } from './timeline-source.js';

/** Further from the event than this, a picture would likely show somebody else. */
export const PICTURE_REACH_MS = 60_000;

type MayCall = (tool: string, controller: string) => boolean;

/** Gives the call for an event's own picture, else for the nearest of a camera that watches it. */
export function pictureFinder(
  events: readonly FeedEvent[],
  mayCall: MayCall,
): (event: FeedEvent) => PictureCall | undefined {
  const callOf = ({ controller }: FeedEvent, picture?: PictureCall): PictureCall | undefined =>
    picture && controller !== undefined && mayCall(picture.tool, controller)
      ? { tool: picture.tool, arguments: { ...picture.arguments, controller } }
      : undefined;
  const filmed = events.filter(({ footage }) => footage);

  return (event) => {
    const own = callOf(event, event.picture ?? event.footage?.picture);
    if (own || !event.watchedBy?.length) return own;
    const distance = ({ at }: FeedEvent): number => Math.abs(at - event.at);
    const near = filmed.filter(
      (other) =>
        distance(other) <= PICTURE_REACH_MS &&
        other.footage?.camera.some((camera) => event.watchedBy?.includes(camera)) &&
        callOf(other, other.footage.picture),
    );
    const nearest = minBy(near, distance);
    return nearest && callOf(nearest, nearest.footage?.picture);
  };
}
