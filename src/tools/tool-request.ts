import type { Caller } from '../auth/caller.js';
import type { UserAnswer } from '../changes/hold/user-answer.js';
import type { ReportProgress } from '../common/async/progress.js';

/** Narrows what one connection lists and may call. It never widens the caller's grants. */
export interface View {
  readonly listing?: 'full' | 'core' | 'compact';
  readonly modules?: readonly string[];
  readonly areas?: readonly string[];
  readonly readonly?: boolean;
  /** False for a client that declares forms and shows none. It then gets confirm tokens. */
  readonly elicitation?: boolean;
}

/** Any other listing has the tools that search for, describe and call the rest. */
export function listsAllTools(view: View | undefined): boolean {
  return (view?.listing ?? 'full') === 'full';
}

export interface ListRequest {
  readonly caller: Caller;
  readonly view?: View;
}

export interface CallRequest extends ListRequest {
  readonly tool: string;
  /** As the client sent them. */
  readonly args: unknown;
  /** Aborts when the client goes away. Node makes the signal on first use, which most calls skip. */
  readonly abort?: Pick<AbortController, 'signal'>;
  /** The most that a page of a list may take, whatever its `limit`. */
  readonly maxPageBytes?: number;
  /** Set if the client wants to hear how far a long call has got. */
  readonly progress?: ReportProgress;
  /** For a confirmation that the server put to the client's user. No argument can set it. */
  readonly answer?: UserAnswer;
  /** Reaches the tool behind `prompts/get`, which no client can call by name. */
  readonly isPrompt?: boolean;
  /** Reaches the unlisted tools behind `/approvals`. Never set for a name that a client chose. */
  readonly unlisted?: boolean;
  /** A person reads the reply, so summaries and errors are reworded. `unlisted` alone only adds words. */
  readonly forPerson?: boolean;
}

export interface JsonSchema {
  readonly type?: string;
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly JsonSchema[];
  readonly items?: JsonSchema;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly required?: readonly string[];
  readonly [keyword: string]: unknown;
}

/** A tool as clients may know it. */
export interface ListedTool {
  readonly name: string;
  /** Undefined for the host's own tools, which belong to no module. */
  readonly module: string | undefined;
  readonly area: string | undefined;
  readonly effect: 'read' | 'write' | 'destructive';
  readonly confirm: boolean;
  readonly description: string;
  readonly inputSchema: JsonSchema & { readonly type: 'object' };
  readonly annotations: Readonly<Record<string, boolean>>;
}

/** What `tools/list` says of a tool. */
export function publicFormOf({ name, description, inputSchema, annotations }: ListedTool): object {
  return { name, description, inputSchema, annotations };
}

/** What one caller can reach. The object is reused while that stays so: cache on its identity. */
export interface Listing {
  readonly tools: readonly ListedTool[];
  /** The controllers on which the caller may call some tool. */
  readonly controllers: readonly string[];
}
