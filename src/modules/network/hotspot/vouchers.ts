import { numberOf, textOf } from '../../../index.js';
import { quotedName } from '../../../internal.js';
import { formats, type Resource } from '../core/index.js';
import { voucherStore } from './voucher-store.js';

export const vouchers: Resource = {
  type: 'voucher',
  noun: 'voucher',
  at: voucherStore,
  tools: { create: 'create_vouchers', delete: 'delete_vouchers' },
  summary: [
    'id',
    'name',
    'createdAt',
    'timeLimitMinutes',
    'authorizedGuestLimit',
    'authorizedGuestCount',
    'expiresAt',
    'expired',
    'dataUsageLimitMBytes',
    'rxRateLimitKbps',
    'txRateLimitKbps',
  ],
  // As a read-only field, the code is part of no plan, so the journal never holds it.
  readOnly: ['code', 'createdAt', 'activatedAt', 'expiresAt', 'expired', 'authorizedGuestCount'],
  secrets: ['code'],
  required: ['name'],
  formats: { name: formats.trimmed },
  irreversible: { delete: 'The console cannot make a voucher with the same code again.' },
  impact: ({ before }) => ({
    warnings:
      before && !before.expired && numberOf(before.authorizedGuestCount)
        ? [`Voucher ${quotedName(textOf(before.name))} is in use.`]
        : [],
  }),
};
