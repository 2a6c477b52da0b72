import { fieldsIn, Picture, recordPath, textOf, ToolError } from '../../../index.js';
import { hasStatus } from '../../../internal.js';
import { type ProtectClient } from '../api/protect-client.js';
import type { SnapshotArgs } from './camera.args.js';

/** Enough for a model to read a scene; a 4K frame can pass the limit on a picture's size. */
const USUAL_WIDTH = 1280;

export async function takeSnapshot(
  protect: ProtectClient,
  { camera_id, package_lens, high_quality }: SnapshotArgs,
  now: Date,
): Promise<Picture> {
  const api = protect.readApi('camera');
  const camera = await protect.find('camera', camera_id, api);
  const name = textOf(camera.name);
  const flags = fieldsIn(camera.featureFlags);
  if (camera.state === 'DISCONNECTED') {
    throw new ToolError('conflict', `The camera '${name}' is disconnected.`);
  }
  if (package_lens && (camera.hasPackageCamera ?? flags.hasPackageCamera) === false) {
    throw new ToolError('unsupported', `The camera '${name}' has no package lens.`);
  }

  const route = package_lens && api === 'internal' ? 'package-snapshot' : 'snapshot';
  const path = `${recordPath('/cameras', camera.id)}/${route}`;
  const lens = package_lens && api === 'integration' ? { channel: 'package' } : {};
  const tuning =
    api === 'internal'
      ? { ts: now.getTime(), force: true, w: high_quality ? undefined : USUAL_WIDTH }
      : { highQuality: (high_quality && flags.supportFullHdSnapshot === true) || undefined };

  const jpeg = await protect.download(api, path, { ...lens, ...tuning }).catch((error: unknown) => {
    // A camera paired with an AI Port fails on size and force parameters, but works without them.
    if (hasStatus(error, 500)) return protect.download(api, path, lens);
    throw error;
  });
  return new Picture(jpeg, { camera_id: camera.id, name });
}
