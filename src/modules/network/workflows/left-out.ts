// What backups, configuration files and drift reports share about the sections that they lack.

export const WITHHELD = 'This client may not list these records.';

/** A site uses either zones with policies, or legacy rules, so it always lacks some of these. */
export const FIREWALL_SECTIONS = ['firewall_zones', 'firewall_policies', 'firewall_rules'];
