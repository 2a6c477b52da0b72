// The picker edits the scope's text, and leaves alone any grant that it has no control for.

export const LEVELS = ['None', 'Read', 'Write', 'Full'] as const;
export type Level = (typeof LEVELS)[number];

const SUFFIXES = { Read: '.read', Write: '.write', Full: '' };

export function grantsIn(scope: string): string[] {
  return scope
    .split('|')
    .map((grant) => grant.trim().toLowerCase())
    .filter(Boolean);
}

/** Undefined if the text says more about the module than one level can. */
export function levelOf(scope: string, module: string): Level | undefined {
  const own = grantsIn(scope).filter((grant) => [module, '*'].includes(moduleOf(grant)));
  return LEVELS.find((level) => grantsFor(module, level).join() === own.join());
}

export function withLevel(scope: string, module: string, level: Level): string {
  const others = grantsIn(scope).filter((grant) => moduleOf(grant) !== module);
  return [...others, ...grantsFor(module, level)].join('|');
}

export function withRole(scope: string, role: string, held: boolean): string {
  return withLevel(scope, role, held ? 'Full' : 'None');
}

function grantsFor(module: string, level: Level): string[] {
  return level === 'None' ? [] : [module + SUFFIXES[level]];
}

/** A denial keeps its `!`, and so counts for no module. */
function moduleOf(grant: string): string {
  return grant.replace(/\s*[./@].*/, '');
}
