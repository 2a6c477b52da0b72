/** The unlisted tools that take no role. Each holds the caller to its scope, and is audited. */
export const WITHOUT_ROLE = ['reject_change', 'collect_secrets', 'browse_changes'];
