import type { Fields } from '../../common/json.js';
import type { Row } from '../simulated-app.js';
import type { Site } from './site.js';

/** How the simulator stores, checks and serves one table. */
export interface Collection {
  /** `classic` is served at `rest/NAME` and merges a PUT; `v2` is served at `NAME` and replaces. */
  readonly api: 'classic' | 'v2';
  readonly required?: readonly string[];
  /** Carries its Integration id as `external_id`. */
  readonly external?: boolean;
  /** Keeps a `legacy_id` on Network 11. */
  readonly legacyId?: boolean;
  /** Tables whose records keep one of these from being deleted while they name it. */
  readonly usedBy?: readonly string[];
  readonly without?: readonly ('create' | 'delete')[];
  /** Where v2 takes a create, if not at `NAME`. */
  readonly createAt?: string;
  /** Where v2 lists them, if not at `NAME`. */
  readonly listAt?: string;
  /** Shows its id as `id`, not `_id`. */
  readonly plainId?: boolean;
  /** Empty unless the site's firewall is of this kind. */
  readonly firewall?: 'zones' | 'rules';
  /** Changes a record about to be stored as the console would, or throws a `RuleRefusal`. */
  readonly normalise?: (next: Row, site: Site, before?: Fields) => void;
  /** The fields that an update's body stands for, where it has rules of its own. */
  readonly readUpdate?: (body: Fields, before: Fields) => Fields;
  /** Adds the fields that the console works out when it is read. */
  readonly show?: (row: Row, site: Site) => Row;
  /** Read-only records that the console lists after the stored ones. */
  readonly derived?: (site: Site) => readonly Row[];
}
