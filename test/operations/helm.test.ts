import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { VERSION } from '../../src/common/version.js';
import { loadSettings } from '../../src/config/load-settings.js';

const CHART = fileURLToPath(new URL('../../deploy/helm', import.meta.url));
const noHelm = spawnSync('helm', ['version']).status !== 0;

const BASE = { unifi: { host: 'unifi.example', apiKey: 'the-key' }, auth: { tokens: 'a:one' } };
const DATABASE = { url: 'postgres://mcp:p%40ss@db.example/mcp', secretKey: 'k'.repeat(64) };

function render(values: object = {}) {
  const { status, stdout, stderr } = spawnSync('helm', ['template', 'net', CHART, '-f', '-'], {
    input: JSON.stringify({ ...BASE, ...values }),
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  const objects: Record<string, any> = Object.fromEntries(
    parseAllDocuments(stdout)
      .map((document) => document.toJS())
      .map((object) => [object.kind, object]),
  );
  const pod = objects.Deployment.spec.template.spec;
  return { objects, pod, container: pod.containers[0] };
}

/** What the server makes of the pod's environment. */
function settingsOf(values: object) {
  const { objects, container } = render(values);
  const valueOf = ({ value, valueFrom }: any) =>
    value ?? Buffer.from(objects.Secret.data[valueFrom.secretKeyRef.key], 'base64').toString();
  const env = container.env.map((variable: any) => [variable.name, valueOf(variable)]);
  return loadSettings(Object.fromEntries(env), { cwd: CHART });
}

describe.skipIf(noHelm)(`the Helm chart${noHelm ? ' (skipped: install helm)' : ''}`, () => {
  it('makes one hardened pod with probes and a volume', () => {
    const { objects, pod, container } = render();
    expect(Object.keys(objects).sort()).toEqual([
      'Deployment',
      'PersistentVolumeClaim',
      'Secret',
      'Service',
    ]);
    expect(objects.Deployment.spec).toMatchObject({ replicas: 1, strategy: { type: 'Recreate' } });
    expect(objects.Deployment.spec.template.metadata.labels).toEqual(objects.Service.spec.selector);
    expect(pod).toMatchObject({
      automountServiceAccountToken: false,
      securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
      volumes: [{ persistentVolumeClaim: { claimName: 'net-mcp-unifi' } }, {}],
    });
    expect(container).toMatchObject({
      image: `mcp-unifi:${VERSION}`,
      securityContext: { readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
      livenessProbe: { httpGet: { path: '/health' } },
      readinessProbe: { httpGet: { path: '/health/ready' } },
      volumeMounts: [{ mountPath: '/data' }, { mountPath: '/tmp' }],
    });
    expect(JSON.stringify(objects.Deployment)).not.toMatch(/the-key|a:one/);
  });

  it('takes a cloud key alone, unless nothing would keep the names of its consoles', () => {
    const cloud = { apiKey: 'cloud-key', url: 'http://127.0.0.1:9', consoles: ['Acme', 'b'] };
    const values = { unifi: { host: '', apiKey: '' }, cloud };
    expect(settingsOf(values)).toMatchObject({ controllers: [], cloudAccounts: [cloud] });
    expect(() => render({ ...values, persistence: { enabled: false } })).toThrow(/cloud.apiKey/);
  });

  it("gives the server the Python chart's application values", () => {
    const apiKey = `a"b\\c: #'{{x}}`;
    const settings = settingsOf({
      unifi: { host: 'unifi.example', apiKey, port: 8443, site: 'shop', verifySSL: false },
      modulesEnabled: 'network,protect',
      readOnly: true,
      auth: { tokens: 'a:one,b:two:protect', required: false },
      audit: { sink: 'file', path: '/data/calls.jsonl' },
    });
    expect(settings).toMatchObject({
      simulated: false,
      controllers: [{ host: 'unifi.example', port: 8443, site: 'shop', apiKey }],
      modules: ['network', 'protect'],
      readonly: true,
      auth: { required: false },
      audit: { sink: 'file', path: '/data/calls.jsonl' },
      environment: { UNIFI_VERIFY_SSL: 'false', MCP_UNIFI_AUTH_TOKENS: 'a:one,b:two:protect' },
    });
  });

  it('takes lists, a host with its port, and the simulator', () => {
    const settings = settingsOf({
      unifi: { host: 'https://unifi.example:11443/', apiKey: 'key' },
      modulesEnabled: ['network', 'access'],
      plugins: ['/plugins/a', 'b'],
      auth: { tokens: ['a:one', 'b:two'] },
    });
    expect(settings).toMatchObject({
      controllers: [{ port: 11443 }],
      modules: ['network', 'access'],
      plugins: ['/plugins/a', 'b'],
      audit: { sink: 'stdout' },
      environment: { MCP_UNIFI_AUTH_TOKENS: 'a:one,b:two' },
      warnings: [],
    });
    expect(settings.environment).not.toHaveProperty('UNIFI_VERIFY_SSL');
    expect(settingsOf({ unifi: { stubMode: true } }).simulated).toBe(true);
  });

  it("takes the Python chart's platform values", () => {
    const rule = { ports: [{ port: 443 }] };
    const { objects, pod, container } = render({
      existingSecret: 'mine',
      fullnameOverride: 'unifi',
      image: { repository: 'registry.example/mcp', tag: 2 },
      imagePullSecrets: [{ name: 'pull' }],
      service: { type: 'NodePort', port: 80 },
      ingress: { enabled: true, className: 'nginx', hosts: [{ host: 'mcp.example' }] },
      networkPolicy: { enabled: true, egressRules: [rule] },
      extraEnv: [{ name: 'MCP_UNIFI_READONLY', value: 'yes' }],
      extraEnvFrom: [{ configMapRef: { name: 'more' } }],
      extraVolumes: [{ name: 'tmp', emptyDir: {} }],
      extraVolumeMounts: [{ name: 'tmp', mountPath: '/tmp/' }],
    });
    expect(objects).not.toHaveProperty('Secret');
    expect(objects.Service.spec).toMatchObject({ type: 'NodePort', ports: [{ port: 80 }] });
    expect(objects.Ingress.spec.rules).toMatchObject([
      { host: 'mcp.example', http: { paths: [{ backend: { service: { name: 'unifi' } } }] } },
    ]);
    expect(objects.NetworkPolicy.spec).toMatchObject({
      policyTypes: ['Ingress', 'Egress'],
      egress: [rule],
    });
    expect(pod.imagePullSecrets).toEqual([{ name: 'pull' }]);
    expect(container).toMatchObject({
      image: 'registry.example/mcp:2',
      envFrom: [{ configMapRef: { name: 'more' } }],
      volumeMounts: [{ mountPath: '/data' }, { name: 'tmp' }],
    });
    expect(container.env.filter(({ name }: any) => /READONLY|TOKENS/.test(name))).toMatchObject([
      { valueFrom: { secretKeyRef: { name: 'mine', key: 'MCP_UNIFI_AUTH_TOKENS' } } },
      { value: 'yes' },
    ]);
  });

  it('runs replicas on a database, with a disruption budget and no claim', () => {
    const values = { replicaCount: 3, database: DATABASE };
    const { objects } = render(values);
    expect(objects.Deployment.spec.strategy.type).toBe('RollingUpdate');
    expect(objects.PodDisruptionBudget.spec.maxUnavailable).toBe(1);
    expect(objects).not.toHaveProperty('PersistentVolumeClaim');
    expect(settingsOf(values)).toMatchObject({
      databaseUrl: DATABASE.url,
      secretKey: DATABASE.secretKey,
    });
    expect(render({ ...values, database: { existingSecret: 'db' } }).container.env).toContainEqual({
      name: 'MCP_UNIFI_SECRET_KEY',
      valueFrom: { secretKeyRef: { name: 'db', key: 'MCP_UNIFI_SECRET_KEY', optional: false } },
    });
  });

  it('restarts its pods when a secret changes', () => {
    const annotations = (values: object) =>
      render(values).objects.Deployment.spec.template.metadata.annotations;
    expect(annotations({ auth: { tokens: 'a:two' } })).not.toEqual(annotations({}));
  });

  it.each([
    [{ replicaCount: 2 }, 'needs database.url'],
    [{ replicaCount: 2, database: DATABASE, audit: { sink: 'FILE' } }, 'stdout or syslog'],
    [{ database: { url: DATABASE.url } }, 'needs database.secretKey'],
    [{ audit: { sink: 'file' }, persistence: { enabled: false } }, 'needs persistence.enabled'],
    [{ ingress: { enabled: true } }, 'needs ingress.hosts'],
    [{ readonly: true }, "'readOnly' and 'readonly'"],
  ])('refuses %j', (values, message) => {
    expect(() => render(values)).toThrow(message);
  });
});
