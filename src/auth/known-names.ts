import type { ToolIdentity } from './caller.js';

/** Everything that a grant may name. */
export interface GrantableNames {
  /** Those that a setting has switched off too. */
  readonly tools: readonly ToolIdentity[];
  /** The names of the tools that are switched off. */
  readonly disabledTools?: readonly string[];
  readonly modules: readonly string[];
  readonly disabledModules: readonly string[];
  /** `name/*` stands for the sites of a console that has not listed them yet. */
  readonly controllers: readonly string[];
  /** Cloud consoles that are not in use. Their names are never given to another. */
  readonly unusedConsoles?: readonly string[];
  /**
   * Which grants may name a console that the cloud has yet to list. Once it has listed any, a
   * denial may not: a misspelt one would protect nothing.
   */
  readonly mayAwaitCloud?: 'all' | 'allowing';
}

/** Provided by the layer that holds the catalogue. */
export abstract class KnownNames {
  abstract known(): GrantableNames;
  /** Asks the cloud first, so that no name needs the benefit of the doubt. */
  abstract current(): Promise<GrantableNames>;
}
