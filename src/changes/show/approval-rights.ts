/** Whether the reader may approve a change that waits, and if not, who may. */
export interface ApprovalRights {
  readonly allowed: boolean;
  readonly why_not?: string;
  /** The names of tokens that may. Only for a reader who may list tokens. */
  readonly approvers?: readonly string[];
  /** Whether the local operator may, with `mcp-unifi approvals approve`. */
  readonly on_command_line?: boolean;
}
