import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatAddress, parseAddress } from '../../src/config/address.js';
import { VARIABLE_NAMES } from '../../src/config/variable-names.js';
import { AS_SAVED, load, refusal } from './load.js';

const CONSOLE = { UNIFI_HOST: 'unifi.example', UNIFI_API_KEY: 'key' };

describe('the console', () => {
  it('is simulated, with every module, until one is configured', () => {
    expect(load({})).toMatchObject({ simulated: true, modules: ['network', 'protect', 'access'] });
    expect(load(CONSOLE)).toMatchObject({ simulated: false, modules: ['network'], warnings: [] });
    expect(load({ ...CONSOLE, STUB_MODE: 'True' }).warnings).toEqual([
      expect.stringContaining('STUB_MODE=false'),
    ]);
  });

  it('takes a login alone', () => {
    const { controllers } = load({
      UNIFI_HOST: 'h',
      UNIFI_OS_USERNAME: 'u',
      UNIFI_OS_PASSWORD: 'p',
    });
    expect(controllers[0]?.login).toEqual({ username: 'u', password: 'p' });
  });

  it('says that half a login beside a key is not used', () => {
    expect(load({ ...CONSOLE, UNIFI_OS_PASSWORD: 'p' }).warnings).toEqual([
      expect.stringContaining('both UNIFI_OS_USERNAME and UNIFI_OS_PASSWORD'),
    ]);
  });

  it('prefers a secret file, trimmed', () => {
    const { controllers } = load(
      { ...CONSOLE, UNIFI_API_KEY_FILE: 'key' },
      { key: '\ufefffiled\r\n' },
    );
    expect(controllers[0]?.apiKey).toBe('filed');
  });

  it.each([
    [' HTTPS://UniFi.Example/ ', 'unifi.example', 443],
    ['unifi.example:8443', 'unifi.example', 8443],
    ['https://192.0.2.1:11443/network/default/dashboard', '192.0.2.1', 11443],
    ['2001:db8::1', '2001:db8::1', 443],
    ['[2001:db8::1]:8443', '2001:db8::1', 8443],
  ])('may be typed as %s', (typed, host, port) => {
    expect(load({ ...CONSOLE, UNIFI_HOST: typed, UNIFI_PORT: '443' }).controllers[0]).toMatchObject(
      { host, port },
    );
  });

  it('has an address that survives being written and read', () => {
    const host = fc.oneof(
      fc.ipV4(),
      fc.domain().filter((name) => !name.includes('xn--')),
    );
    const property = fc.property(host, fc.integer({ min: 1, max: 65_535 }), (name, port) => {
      expect(parseAddress(`https://${formatAddress({ host: name, port })}/`)).toEqual({
        host: name,
        port,
      });
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('start-up stops', () => {
  it.each([
    [{ STUB_MODE: 'false' }, 'no console is configured'],
    [{ UNIFI_HOST: 'h' }, 'Set UNIFI_API_KEY'],
    [{ UNIFI_HOST: 'h', UNIFI_OS_USERNAME: 'u' }, 'UNIFI_OS_PASSWORD'],
    [{ UNIFI_API_KEY: 'k' }, 'UNIFI_HOST is not set'],
    [{ ...CONSOLE, UNIFI_HOST: '192.0.002.010' }, 'UNIFI_HOST must be'],
    [{ ...CONSOLE, UNIFI_HOST: 'ftp://h' }, 'UNIFI_HOST must be'],
    [{ ...CONSOLE, UNIFI_HOST: 'h:8443', UNIFI_PORT: '11443' }, 'different ports'],
    [{ ...CONSOLE, UNIFI_SITE: 'Main Office' }, 'short name'],
    [{ ...CONSOLE, UNIFI_API_KEY_FILE: 'absent' }, 'UNIFI_API_KEY_FILE names a file that cannot'],
    [{ MCP_UNIFI_MODULES_ENABLED: 'network,talk' }, 'network, protect, access'],
    [{ MCP_UNIFI_DEFAULT_CONTROLLER: 'other' }, 'must be one of: default'],
    [{ MCP_UNIFI_DATABASE_URL: 'postgres://db/x' }, 'needs MCP_UNIFI_SECRET_KEY'],
    [{ MCP_TRANSPORT: 'stdio', MCP_UNIFI_AUDIT_SINK: 'stdout' }, 'cannot be stdout'],
    [{ MCP_UNIFI_APPROVAL_TTL: '24' }, 'such as 30m'],
    [{ MCP_UNIFI_RATE_LIMIT: '100' }, '6000/min'],
    [{ READONLY: 'true' }, 'MCP_UNIFI_READONLY'],
    [{ controllers_file: 'x' }, 'MCP_UNIFI_CONTROLLERS_FILE'],
    [{ MCP_UNIFI_READ_ONLY: 'true' }, 'Did you mean MCP_UNIFI_READONLY?'],
    [{ MCP_UNFI_READONLY: 'true' }, 'Did you mean MCP_UNIFI_READONLY?'],
    [{ UNIFI_READONLY: 'true' }, 'Did you mean MCP_UNIFI_READONLY?'],
    [{ UNIFI_APIKEY: 'k' }, 'Did you mean UNIFI_API_KEY?'],
  ])('on %j', (env, message) => {
    expect(refusal(env)).toContain(message);
  });

  it('without quoting a value, whichever variable a secret was put in', () => {
    const messages = VARIABLE_NAMES.flatMap((name) => {
      try {
        return load({ ...CONSOLE, [name]: 'user:s3cr3t@\u00e9' }).warnings;
      } catch (error) {
        return String(error);
      }
    });
    expect(messages.length).toBeGreaterThan(30);
    expect(messages.join()).not.toContain('s3cr3t');
  });
});

describe('variables', () => {
  it('that resemble none of ours only warn, and those of Kubernetes pass', () => {
    const { warnings, controllers } = load({
      ...CONSOLE,
      UNIFI_TALK_EXTENSION: '7',
      UNIFI_REFERENCE_DIR: '/x',
      UNIFI_PORT: 'tcp://10.0.0.1:8443',
      MCP_UNIFI_PORT: 'tcp://10.0.0.2:3714',
      MCP_UNIFI_SERVICE_HOST: '10.0.0.2',
      MCP_UNIFI_PORT_3714_TCP_ADDR: '10.0.0.2',
    });
    expect(warnings).toEqual([expect.stringContaining('UNIFI_TALK_EXTENSION')]);
    expect(controllers[0]?.port).toBe(443);
  });

  it('take any letter case, spaces and empty entries', () => {
    expect(
      load({
        mcp_unifi_modules_enabled: ' Protect,, NETWORK ,',
        Log_Level: 'WARNING',
        MCP_PORT: '',
      }),
    ).toMatchObject({
      modules: ['protect', 'network'],
      log: { level: 'warn' },
      http: { port: 3714 },
    });
  });

  it.each([
    ['100/s', { requests: 100, seconds: 1 }],
    ['5 / Minute', { requests: 5, seconds: 60 }],
    ['10/30s', { requests: 10, seconds: 30 }],
    ['OFF', undefined],
  ])('give the rate %s', (typed, rate) => {
    expect(load({ MCP_UNIFI_RATE_LIMIT: typed }).auth.rateLimit).toEqual(rate);
  });

  it('are all in the manual', () => {
    const manual = readFileSync('docs/configuration.md', 'utf8');
    expect(VARIABLE_NAMES.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
  });
});

describe('with authentication off', () => {
  const OFF = { ...CONSOLE, MCP_UNIFI_AUTH_REQUIRED: 'false' };

  it.each([
    [{}, '127.0.0.1'],
    [{ MCP_HOST: '[::]' }, '::'],
    [{ MCP_UNIFI_AUTH_TOKENS: 'a:b' }, '0.0.0.0'],
  ])('%j binds %s', (env, host) => {
    expect(load({ ...OFF, ...env }).http.host).toBe(host);
  });

  it.each(['AUTH_TOKENS', 'AUTH_TOKEN_FILE'])('does not run open for ignoring %s', (name) => {
    expect(refusal({ ...OFF, [name]: 'x' })).toContain(`Rename it to MCP_UNIFI_${name}`);
    expect(load({ ...CONSOLE, [name]: 'x' }).warnings).toEqual([expect.stringContaining(name)]);
  });
});

describe('.env', () => {
  const TEXT =
    'unifi_host=h # the gateway\nexport UNIFI_OS_USERNAME = "zo\u00eb"\nUNIFI_OS_PASSWORD=pa#ss\nMCP_PORT=1\n';

  it.each(AS_SAVED)('is read %s, under the real environment', (_, save) => {
    const { controllers, http } = load({ mcp_port: '2' }, { '.env': save(TEXT) });
    expect(controllers[0]).toMatchObject({
      host: 'h',
      login: { username: 'zo\u00eb', password: 'pa#ss' },
    });
    expect(http.port).toBe(2);
  });

  it.each([
    ['${EARLIER}-${REAL}', 'file-real'],
    ["'${EARLIER}'", 'file'],
    ['${LATER:-fallback}${UNSET}${constructor}', 'fallback'],
    ['${QUOTING}', '${EARLIER}'],
    ['pa$$REAL$&', 'pa$$REAL$&'],
    [String.raw`"a\"b\\c\d" # note`, String.raw`a"b\c\d`],
    [String.raw`'it\'s\n'`, String.raw`it's\n`],
    ['`pass`', '`pass`'],
    ['#pa"#ss', '#pa"#ss'],
    ['"two\nMCP_PORT lines"', 'two\nMCP_PORT lines'],
  ])('reads %s as the Python server did', (typed, password) => {
    const text = `EARLIER=file\nUNIFI_OS_PASSWORD=${typed}\nLATER=1\n`;
    const real = { EARLIER: 'hidden', REAL: 'real', QUOTING: '${EARLIER}' };
    const env = { UNIFI_HOST: 'h', UNIFI_OS_USERNAME: 'u', ...real };
    expect(load(env, { '.env': text }).controllers[0]!.login!.password).toBe(password);
  });

  it.each([
    'MCP_UNIFI_READONLY="true',
    'MCP_UNIFI_READONLY true',
    'set MCP_UNIFI_READONLY=true',
    '$env:MCP_UNIFI_READONLY="true"',
  ])('does not pass over the line %s', (line) => {
    expect(refusal({}, { '.env': `# safe\n${line}\n` })).toMatch(/^Line 2 of .*NAME=value/);
  });

  it('has an example that loads as it is', () => {
    expect(load({}, { '.env': readFileSync('.env.example') }).simulated).toBe(true);
  });
});
