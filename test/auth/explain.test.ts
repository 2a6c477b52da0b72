import { describe, expect, it } from 'vitest';
import { useServer } from '../support/server.js';
import { send } from './requests.js';

const namesOf = (tools: { name: string }[]) => tools.map(({ name }) => name).toSorted();

describe.each(['false', 'true'])('explaining a scope, with MCP_UNIFI_READONLY=%s', (readonly) => {
  const server = useServer({ env: { MCP_UNIFI_READONLY: readonly } });
  const explain = async (scope: string) =>
    (await server.request('/tokens/explain', { body: { scope } })).body;
  const issue = async (name: string, scope: string) =>
    (await server.request('/tokens', { body: { name, scope } })).body;

  it.each([
    ['reader', 'protect.read'],
    ['writer', 'network.write|!network/update_*'],
  ])('names exactly the tools that a %s then lists', async (name, scope) => {
    const { tools, shared_tools, warnings } = await explain(scope);
    const { token } = await issue(name, scope);
    const listing = await fetch(`${server.url}/tools`, {
      headers: { authorization: `Bearer ${token}` },
    });
    expect(namesOf([...tools, ...shared_tools])).toEqual(
      namesOf(((await listing.json()) as any).tools),
    );
    expect(shared_tools).not.toEqual([]);
    expect(/read-only/.test(warnings.join())).toBe(readonly === 'true' && name === 'writer');
  });

  it('warns of an approver without a tool that writes, and dates a revocation', async () => {
    const warning = [expect.stringContaining('can approve nothing')];
    expect((await explain('approve|*.read')).warnings).toEqual(warning);
    expect((await explain('approve|network')).warnings.join()).not.toContain('approve nothing');
    expect(await issue('idle', 'approve')).toMatchObject({ warnings: warning, revoked_at: null });
    const { body } = await send(server, server.tokens.admin, 'DELETE /tokens/idle');
    expect(Date.parse(body.revoked_at)).toBeGreaterThanOrEqual(Date.parse(body.created_at));
  });
});
