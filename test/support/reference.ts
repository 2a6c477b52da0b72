import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Other people's API documents and recordings, which are not part of this project. */
const folder = process.env.UNIFI_REFERENCE_DIR;

/** For `describe.skipIf`. Read files inside tests or hooks: a skipped suite's body still runs. */
export const withoutReference = !folder;

export const referencePath = (...parts: string[]) => join(folder ?? '', ...parts);

export const readReference = (...parts: string[]) =>
  JSON.parse(readFileSync(referencePath(...parts), 'utf8'));
