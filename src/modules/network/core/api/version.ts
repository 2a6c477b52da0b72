import coerce from 'semver/functions/coerce.js';
import gte from 'semver/functions/gte.js';
import { ConsoleError, type ConsoleReader, type Fields, textOf } from '../../../../index.js';
import { oncePerChange } from '../../../../internal.js';

interface ClassicReader {
  readonly unifi: ConsoleReader;
  classic(path: string): Promise<Fields[]>;
}

/** The Network application's version, such as `10.6.106`. */
export async function versionOf(site: ClassicReader): Promise<string> {
  const [system] = await oncePerChange(site.unifi, 'sysinfo', () => site.classic('stat/sysinfo'));
  return textOf(system?.version);
}

/** Whether the Network application is this release, such as `10.4`, or a later one. */
export async function isAtLeast(site: ClassicReader, release: string): Promise<boolean> {
  const version = coerce(await versionOf(site));
  if (!version) throw new ConsoleError("The console's reply to stat/sysinfo names no version.");
  return gte(version, coerce(release) ?? release);
}
