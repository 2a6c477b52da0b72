import { describe, expect, it } from 'vitest';
import { AS_SAVED, load, refusal } from './load.js';

const ENV = { MCP_UNIFI_CONTROLLERS_FILE: 'c.yaml' };
const ENTRY = '- name: hq\n  host: h\n  api_key: s3cr3t\n';
const TWO = `controllers:
  - &usual
    name: hq
    Host: https://hq.example/
    api_key: 0123
    verify_ssl: ~
  - <<: *usual
    name: branch
    port: "8443"
    console_type: Standalone
    verify_ssl: no
    access_api_key: 1e5
`;

describe('the controllers file', () => {
  it.each(AS_SAVED)('is read %s, and keeps secrets as typed', (_, save) => {
    const { controllers } = load({ ...ENV, UNIFI_HOST: 'ignored' }, { 'c.yaml': save(TWO) });
    expect(controllers).toMatchObject([
      { name: 'hq', host: 'hq.example', port: 443, apiKey: '0123', verifySsl: undefined },
      {
        name: 'branch',
        port: 8443,
        consoleType: 'standalone',
        verifySsl: false,
        access: { host: 'hq.example', port: 12445, token: '1e5' },
      },
    ]);
  });

  it('never assumes a default among several', () => {
    expect(load(ENV, { 'c.yaml': ENTRY }).defaultController).toBe('hq');
    expect(load(ENV, { 'c.yaml': TWO }).defaultController).toBeUndefined();
    const chosen = { ...ENV, MCP_UNIFI_DEFAULT_CONTROLLER: 'branch' };
    expect(load(chosen, { 'c.yaml': TWO }).defaultController).toBe('branch');
  });

  it('warns of a key that resembles none', () => {
    const { warnings } = load(ENV, { 'c.yaml': `${ENTRY}  location: attic\n` });
    expect(warnings).toEqual([expect.stringContaining("'location'")]);
  });

  it.each([
    [`${ENTRY}  verify-ssl: true\n`, "Did you mean 'verify_ssl'?"],
    [`controlers:\n${ENTRY}`, "Did you mean 'controllers'?"],
    [ENTRY + ENTRY, "repeats 'hq'"],
    ['', 'must hold a list'],
    ['- host: h\n', "'name' in entry 1"],
    ['- name: a\n  host: h\n', "Set 'api_key' in entry 1"],
    [`${ENTRY}  port: s3cr3t\n`, "'port' in entry 1"],
    [`${ENTRY}  pinned_cert: c.yaml\n`, 'exactly one PEM certificate'],
    [`${ENTRY}  os_password: "s3cr3t\n`, 'not valid YAML at line'],
    [`${ENTRY}  os_password: !s3cr3t\n`, 'not valid YAML at line 4'],
    [`${ENTRY}  os_password: *s3cr3t\n`, 'alias'],
    [`${ENTRY}  os_password: [s3cr3t]\n`, 'single value'],
    [`${ENTRY}\tsite: s3cr3t\n`, 'not valid YAML'],
    ['- {name: a, host: h, api_key:s3cr3t}\n', 'no credential'],
  ])('refuses %j, quoting no secret', (text, expected) => {
    const message = refusal(ENV, { 'c.yaml': text });
    expect(message).toContain(expected);
    expect(message).not.toContain('s3cr3t');
  });
});
