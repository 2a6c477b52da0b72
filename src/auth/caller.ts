export type Effect = 'read' | 'write' | 'destructive';

/** What grants are judged against. */
export interface ToolIdentity {
  readonly name: string;
  readonly module: string;
  readonly effect: Effect;
  /** It answers for the whole console, whichever site is named. */
  readonly consoleWide?: boolean;
  /** Only on a tool that is `consoleWide`. */
  readonly sharedConsoles?: SharedConsoles;
}

/** By entry of the controllers file: all names of its console, and whether it is one site of several. */
export type SharedConsoles = ReadonlyMap<
  string,
  { readonly names: readonly string[]; readonly isOneSite: boolean }
>;

/** One entry of a `|` list, such as `!network/delete_*@branch`. */
export interface Grant {
  readonly text: string;
  readonly deny: boolean;
  /** A module's tag, `*`, or one of the roles `admin` and `approve`. */
  readonly module: string;
  readonly level?: 'read' | 'write';
  /** A tool's name, in which `*` stands for any run of characters. */
  readonly tool?: string;
  readonly controller?: string;
}

/** Who is calling. The same credential yields the same `grants` object until they change. */
export interface Caller {
  /** Null for the local operator, and with auth off. */
  readonly clientId: string | null;
  /** The person behind an OAuth token. */
  readonly subject?: string;
  /** The scopes, groups and roles of an OAuth token, from which its grants follow. */
  readonly entitlements?: readonly string[];
  readonly grants: readonly Grant[];
  /** Names this caller across requests and replicas; `Callers.current` takes it back. */
  readonly key: string;
  /** Its own party first, then those who issued or rotated its token. An approver shares none. */
  readonly parties: readonly string[];
  /** Checks the request's own secret again. Absent without one, and on a caller that was stored. */
  readonly reidentify?: () => Promise<Caller | undefined>;
}

/** Looks a caller up again later, to see what it may do now. */
export abstract class Callers {
  /** Undefined once the credential is revoked or expired. */
  abstract current(caller: Caller): Promise<Caller | undefined>;
  /** The configured and issued tokens that are valid now. Those of OAuth cannot be listed. */
  abstract tokens(): Promise<Caller[]>;
}
