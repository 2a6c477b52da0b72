import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { loadSettings } from '../../src/config/load-settings.js';

const cwd = mkdtempSync(join(tmpdir(), 'cloud-settings-'));
const url = 'http://127.0.0.1:9';
const CLOUD = { UNIFI_CLOUD_API_KEY: 'key', UNIFI_CLOUD_URL: url };
const load = (env) => loadSettings(env, { cwd });
const withFile = (text: string, env = {}) => {
  writeFileSync(join(cwd, 'controllers.yaml'), text);
  return load({ MCP_UNIFI_CONTROLLERS_FILE: 'controllers.yaml', UNIFI_CLOUD_URL: url, ...env });
};

describe("the cloud's settings", () => {
  afterAll(() => rmSync(cwd, { recursive: true }));

  it('are whole with a key alone, which may be in a file', () => {
    writeFileSync(join(cwd, 'key'), '\uFEFFfrom-file\r\n');
    // Only parsed: no server is started with the default URL.
    expect(load({ UNIFI_CLOUD_API_KEY_FILE: 'key' })).toMatchObject({
      simulated: false,
      controllers: [],
      cloudAccounts: [{ apiKey: 'from-file', url: 'https://api.ui.com', consoles: undefined }],
      warnings: [],
    });
  });

  it('mix with a local console, and give way to STUB_MODE', () => {
    const both = { ...CLOUD, UNIFI_HOST: 'unifi.example', UNIFI_API_KEY: 'local' };
    expect(load(both)).toMatchObject({ defaultController: 'default', cloudAccounts: [{ url }] });
    expect(load({ ...CLOUD, STUB_MODE: 'true' })).toMatchObject({
      controllers: [{ name: 'default' }],
      cloudAccounts: [],
    });
  });

  it.each([
    'cloud_api_key: key\ncloud_consoles: a, b',
    '- {Cloud_API_Key: key, cloud_consoles: [a, " b", ""]}',
    `controllers:\n  - {name: all, cloud_api_key: key, cloud_url: "${url}/v1/", cloud_consoles: [a, b]}`,
  ])('may be in the controllers file: %j', (text) => {
    expect(withFile(text).cloudAccounts).toMatchObject([
      { apiKey: 'key', url, consoles: ['a', 'b'] },
    ]);
  });

  it.each([
    ['- {cloud_api_key: key, host: unifi.example}', /'host' .* does not apply to a cloud account/],
    ['- {cloud_api_key: key, cloud_consoles: []}', /names no console/],
    ['cloud_api_key: key\ncloud_consoles:\n#  - acme', /names no console/],
    ['- {cloud_consoles: [a]}', /'cloud_api_key' .* is needed/],
    ['- {cloud_api_key: key, cloud_console: a}', /Did you mean 'cloud_consoles'/],
    ['- {cloud_api_key: key, cloud_url: "http://cloud.example"}', /must start with https/],
    ['- {cloud_api_key: key, cloud_url: "http://127.0.0.1.example"}', /must start with https/],
  ])('refuse %j', (text, message) => expect(() => withFile(text)).toThrow(message));
});
