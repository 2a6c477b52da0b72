import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { mapValues } from 'es-toolkit/object';
import type { RawEnvironment } from '../config/environment.js';
import { loadSettings } from '../config/load-settings.js';
import { BUILT_IN_MODULES } from '../config/variables.js';
import { startServer } from '../server.js';
import {
  type CloudOptions,
  type SimulatorOptions,
  startCloud,
  startSimulator,
} from '../simulator/index.js';
import { TestServer } from './test-server.js';

const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

export interface TestServerOptions {
  /** Settings over the defaults; `undefined` unsets one. The real environment is not read. */
  readonly env?: RawEnvironment;
  /** Further clients, each with its grants. `admin` is always there. */
  readonly tokens?: Readonly<Record<string, string>>;
  /** Folders of built plugins, from the working folder. */
  readonly plugins?: readonly string[];
  readonly simulator?: SimulatorOptions;
  /** Reach the consoles through a simulated cloud. `simulator` then describes each of them. */
  readonly cloud?: CloudOptions;
}

/** Starts a simulator and the server in this process, on free ports, with a fresh data folder. */
export async function startTestServer(options: TestServerOptions = {}): Promise<TestServer> {
  const simulated = await (options.cloud
    ? startCloud({ each: options.simulator, ...options.cloud })
    : startSimulator(options.simulator));
  const folder = await mkdtemp(join(tmpdir(), 'mcp-unifi-test-'));
  const cleanUp = async (): Promise<void> => {
    await simulated.close();
    await rm(folder, { recursive: true, force: true });
  };

  const grants: Record<string, string> = { admin: '*|admin|approve', ...options.tokens };
  const tokens = mapValues(grants, () => randomBytes(24).toString('hex'));
  const entries = Object.entries(grants).map(([id, scope]) => `${id}:${tokens[id]}:${scope}`);
  const env = {
    ...simulated.env,
    MCP_HOST: '127.0.0.1',
    MCP_PORT: '0',
    MCP_UNIFI_DATA_DIR: folder,
    MCP_UNIFI_MODULES_ENABLED: BUILT_IN_MODULES.join(','),
    MCP_UNIFI_PLUGINS: options.plugins?.map((plugin) => resolve(plugin)).join(','),
    MCP_UNIFI_AUTH_TOKENS: entries.join(','),
    // Notes in the background would disturb a test that counts requests.
    MCP_UNIFI_HISTORY_INTERVAL: 'off',
    LOG_LEVEL: 'ERROR',
    ...options.env,
  };
  try {
    const settings = loadSettings(env, { cwd: folder });
    if (settings.cloudAccounts.some(({ url }) => !LOOPBACK.includes(new URL(url).hostname))) {
      throw new Error(
        'A test server reaches only a simulated cloud. Start it with the option `cloud`.',
      );
    }
    return new TestServer(await startServer(settings), settings, tokens, simulated, cleanUp);
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
