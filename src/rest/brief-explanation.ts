import type { Explanation } from '../auth/tokens/token-directory.js';

const NAMED_CONTROLLERS = 3;

export interface BriefExplanation extends Explanation {
  readonly tools: readonly (Explanation['tools'][number] & { readonly controller_count: number })[];
}

/** With 500 controllers, naming each under every tool takes megabytes. */
export function briefly(explanation: Explanation): BriefExplanation {
  const tools = explanation.tools.map((tool) => ({
    ...tool,
    controllers: tool.controllers.slice(0, NAMED_CONTROLLERS),
    controller_count: tool.controllers.length,
  }));
  return { ...explanation, tools };
}
