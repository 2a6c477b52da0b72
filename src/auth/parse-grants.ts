import { ToolError } from '../common/errors.js';
import type { Grant } from './caller.js';

export type Role = 'admin' | 'approve';

const MAX_GRANTS = 1000;
const MAX_GRANT_LENGTH = 300;
const GRANT =
  /^(?<deny>!)?(?<module>\*|[a-z][\w-]*)(?:\.(?<level>read|write)|\/(?<tool>[\w*-]+))?(?:@(?<controller>[^\p{C}]+))?$/u;

/** A grant that cannot be read, or names something unknown. */
export class GrantError extends ToolError {
  /** The message without the grant's text, for places where that could be part of a token. */
  readonly discreetMessage: string;

  constructor(text: string, index: number, problem: string) {
    super('invalid', `Grant ${JSON.stringify(text.slice(0, MAX_GRANT_LENGTH))} ${problem}`);
    this.discreetMessage = `Grant ${index + 1} ${problem}`;
  }
}

export function isRole(name: string): name is Role {
  return name === 'admin' || name === 'approve';
}

/** Reads a `|` list. Letter case, spaces around the parts and empty entries make no difference. */
export function parseGrants(text: string): Grant[] {
  return text
    .split('|')
    .map((entry) => entry.trim())
    .filter((entry) => entry !== '')
    .map(parseGrant);
}

export function formatGrants(grants: readonly Grant[]): string {
  return grants.map((grant) => grant.text).join('|');
}

function parseGrant(typed: string, index: number): Grant {
  if (index >= MAX_GRANTS || typed.length > MAX_GRANT_LENGTH) {
    const limit = `${MAX_GRANTS} grants of ${MAX_GRANT_LENGTH} characters each`;
    throw new GrantError(typed, index, `is past the limit of ${limit}.`);
  }
  const text = typed
    .toLowerCase()
    .replace(/\s*([/@])\s*/g, '$1')
    .replace(/^!\s+/, '!');
  const { deny, module, level, tool, controller } = GRANT.exec(text)?.groups ?? {};
  if (module === undefined) {
    const forms = 'MODULE, MODULE.read, MODULE.write or MODULE/TOOL';
    const problem = `is not ${forms}, with an optional "!" before and "@CONTROLLER" after. Separate grants with "|".`;
    throw new GrantError(typed, index, problem);
  }
  if (isRole(module) && (level ?? tool ?? controller) !== undefined) {
    throw new GrantError(typed, index, 'is a role, which takes no level, tool or controller.');
  }
  return {
    text,
    deny: deny !== undefined,
    module,
    level: level as Grant['level'],
    tool,
    controller,
  };
}
