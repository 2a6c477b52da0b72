import { pick } from 'es-toolkit/object';
import { ToolError } from '../../../index.js';
import { classic, crud, formats, patched, type Resource } from '../core/index.js';

const stored = classic('rest/hotspotpackage');

export const hotspotPackages: Resource = {
  type: 'hotspot_package',
  noun: 'hotspot package',
  at: {
    ...stored,
    // The console checks the price and the duration in the request, not in the merged record.
    update(site, current, patch) {
      const after = patched(current, patch);
      const terms = pick(after, ['amount', after.amount ? 'hours' : 'trial_duration_minutes']);
      return stored.update(site, current, { ...terms, ...patch });
    },
  },
  tools: crud('hotspot_package'),
  summary: [
    '_id',
    'name',
    'amount',
    'currency',
    'hours',
    'trial_duration_minutes',
    'trial_reset',
    'limit_overwrite',
    'limit_down',
    'limit_up',
    'limit_quota',
  ],
  required: ['name'],
  strict: true,
  formats: {
    name: formats.trimmed,
    currency: formats.matching('a currency code such as EUR', /^[A-Z]{3}$/, formats.upperCase),
  },
  validate({ after: { amount, hours, trial_duration_minutes: minutes }, changes }) {
    const fits = amount ? hours && !minutes : minutes && !hours;
    if (fits || !changes('name', 'amount', 'hours', 'trial_duration_minutes')) return;
    throw new ToolError(
      'invalid',
      'A paid package has an amount and hours; a free one has only trial_duration_minutes.',
    );
  },
};
