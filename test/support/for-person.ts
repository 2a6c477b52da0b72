/** Calls a tool as the operator page does, and gives the reply's body whatever its status. */
export async function callAsPerson(
  server,
  tool: string,
  args: object = {},
  as = 'admin',
): Promise<any> {
  const response = await fetch(`${server.url}/tools/${tool}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.tokens[as]}`, 'x-mcp-unifi-audience': 'person' },
    body: JSON.stringify(args),
  });
  return response.json();
}

const RAW =
  /[\da-f]{24}|[\da-f]{8}-[\da-f]{4}-|<[a-z]|\{|\[object|\bundefined\b|REDACTED|name not shown|\b[a-z]+_[a-z_]+\b|\b[a-z]{2,}[A-Z][a-z]/;

/** The title, sentences and details of a change that hold an id, a placeholder or a field's name. */
export function rawTextIn({ summary, steps }): string[] {
  const texts = steps.flatMap(({ sentence = '<no sentence>', details = [] }) => [
    sentence,
    ...details,
  ]);
  return [summary, ...texts].filter((text) => RAW.test(text));
}
