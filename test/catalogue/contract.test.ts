import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readReference, withoutReference } from '../support/reference.js';
import { startWholeServer, toolsOf } from '../support/whole-catalogue.js';

const contract = withoutReference ? [] : readReference('compat', 'tools.json');

/** Arguments whose default now follows from the others: a block covers IPv6, for one. */
const DEFAULT_VARIES = { create_firewall_policy: ['ip_version', 'allow_return_traffic'] };

/** Arguments that were required, and that the server can now supply. */
const NOW_OPTIONAL = {
  create_wlan: ['passphrase'],
  create_iot_network: ['passphrase'],
  create_guest_network: ['passphrase'],
  create_static_dhcp_lease: ['ip', 'network_id'],
};

describe.skipIf(withoutReference)("the Python server's tools", () => {
  let server;
  let tools;

  beforeAll(async () => {
    server = await startWholeServer();
    tools = new Map((await toolsOf(server)).map((tool) => [tool.name, tool]));
  });
  afterAll(() => server.close());

  it('are 142', () => expect(contract).toHaveLength(142));

  it.for(contract.map((tool) => [tool.name, tool]))(
    '%s keeps its form',
    ([name, expected]: any) => {
      const tool = tools.get(name);
      expect(tool, 'is missing').toBeDefined();
      expect({
        module: tool.module ?? 'network',
        mutates: tool.effect !== 'read',
        confirm: tool.confirm,
      }).toEqual({
        module: expected.module,
        mutates: expected.mutates,
        confirm: expected.confirm,
      });

      const { properties, required = [] } = tool.inputSchema;
      const supplied = NOW_OPTIONAL[name] ?? [];
      expect([...required, ...supplied].toSorted()).toEqual(
        expected.params
          .filter((p) => p.required)
          .map((p) => p.name)
          .sort(),
      );
      for (const param of expected.params) {
        const published = properties[param.name];
        const schema = published?.anyOf?.[0] ?? published;
        expect({
          name: param.name,
          type: schema?.type,
          default: supplied.includes(param.name) ? undefined : published?.default,
          maxLength: schema?.maxLength,
        }).toEqual({
          name: param.name,
          type: param.type,
          default: DEFAULT_VARIES[name]?.includes(param.name) ? null : param.default,
          maxLength: param.maxLength ?? schema?.maxLength,
        });
        const choices = schema.enum ?? param.enum ?? [];
        expect(choices, param.name).toEqual(expect.arrayContaining(param.enum ?? []));
      }
    },
  );
});
