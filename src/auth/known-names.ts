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
  /** A grant may name a console that is yet to come. Not a denial: a misspelt one protects nothing. */
  readonly mayAwaitCloud?: boolean;
}

/** Provided by the layer that holds the catalogue. */
export abstract class KnownNames {
  abstract known(): GrantableNames;
  /** As `known`, after asking the cloud for its consoles, so that an unknown name can be refused. */
  abstract current(): Promise<GrantableNames>;
  /** The same array until the list changes. */
  abstract controllers(): readonly string[];
  /** Runs a check of the settings. If it throws, waits for the cloud's list and runs it again. */
  abstract checkAtStart<T>(check: (known: GrantableNames) => T): Promise<T>;
}
