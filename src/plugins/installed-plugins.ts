import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { exports, type Package } from 'resolve.exports';
import satisfies from 'semver/functions/satisfies.js';
import { messageOf } from '../common/errors.js';
import { readTextFile } from '../common/text-file.js';
import { VERSION } from '../common/version.js';
import { type Plugin, refusal } from './plugin.js';
import { shareHostPackages } from './shared-packages.js';

interface Manifest extends Package {
  readonly peerDependencies?: Readonly<Record<string, string>>;
}

const fromHost = createRequire(import.meta.url);

/** Finds each entry and checks its manifest, before any of their code runs. */
export async function installedPlugins(entries: readonly string[]): Promise<Plugin[]> {
  const plugins = entries.map(locate);
  await shareHostPackages();
  return plugins;
}

function locate(entry: string): Plugin {
  const plugin = { label: `plugin '${entry}'` };
  const folder = isAbsolute(entry) ? entry : packageFolder(entry);
  if (folder === undefined) {
    const fix = existsSync(entry)
      ? `For the folder of that name, write ./${entry}`
      : 'Install it with npm, or give the path of its folder';
    throw refusal(plugin, `is not installed. ${fix} in MCP_UNIFI_PLUGINS.`);
  }
  if (!existsSync(folder))
    throw refusal(plugin, 'does not exist. Correct its path in MCP_UNIFI_PLUGINS.');

  const manifest = readManifest(plugin, folder);
  const range = manifest.peerDependencies?.['mcp-unifi'];
  if (range !== undefined && !satisfies(VERSION, range, { includePrerelease: true })) {
    const fix = 'Update the plugin, or run a server in the range of its peerDependencies.';
    throw refusal(plugin, `needs mcp-unifi ${range}, and this is ${VERSION}. ${fix}`);
  }
  const url = pathToFileURL(entryFile(plugin, folder, manifest)).href;
  return { ...plugin, load: () => import(url) as Promise<object> };
}

/** Beside the server first, then from the working folder. */
function packageFolder(name: string): string | undefined {
  return [fromHost, createRequire(resolve('package.json'))]
    .flatMap((from) => from.resolve.paths(name) ?? [])
    .map((modules) => join(modules, name))
    .find((folder) => existsSync(folder));
}

function readManifest(plugin: Pick<Plugin, 'label'>, folder: string): Manifest {
  const path = join(folder, 'package.json');
  try {
    return { name: '', ...(existsSync(path) && (JSON.parse(readTextFile(path)) as object)) };
  } catch (error) {
    throw refusal(plugin, `has a package.json that cannot be read. Mend it: ${messageOf(error)}`);
  }
}

function entryFile(plugin: Pick<Plugin, 'label'>, folder: string, manifest: Manifest): string {
  try {
    const [exported = ''] = exports(manifest, '.', { conditions: ['require', 'import'] }) ?? [];
    return fromHost.resolve(join(folder, exported));
  } catch {
    const fix = 'Build it, and name the built file under "exports" in its package.json.';
    throw refusal(plugin, `has no entry file. ${fix}`);
  }
}
