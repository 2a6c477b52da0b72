/** The body of `GET /status`. */
export interface Status {
  readonly version: string;
  /** Null with auth off. */
  readonly client_id: string | null;
  readonly subject?: string;
  readonly roles: readonly string[];
  readonly modules: readonly ModuleStatus[];
  readonly tools: number;
  readonly controllers: readonly string[];
  readonly simulated: boolean;
  readonly readonly: boolean;
}

export interface ModuleStatus {
  readonly name: string;
  readonly tools: number;
  readonly source: 'built-in' | 'plugin';
}
