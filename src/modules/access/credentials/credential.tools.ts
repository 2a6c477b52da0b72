import {
  Arg,
  ControllerArgs,
  type Fields,
  ListArgs,
  Period,
  Tool,
  type ToolCall,
} from '../../../index.js';
import { AccessApi } from '../access-api.js';
import { AccessArea } from '../access-area.js';
import { incompleteness, type ListResult, resultOf } from '../listing.js';
import { findCredential, readCredentials } from './credentials.js';
import { auditExpiry } from './expiry.js';

class CredentialRef extends ControllerArgs {
  @Arg.text('Id or label') credential_id!: string;
}

class ExpiryArgs extends ControllerArgs {
  @Arg.integer('', { min: 0 }) days_ahead: number = 30;
  @Arg.choice(['', 'nfc', 'pin', 'mobile']) credential_type: string = '';
}

@Period('expires_at', { direction: 'future' })
class CredentialListArgs extends ListArgs {}

@AccessArea('credentials')
export class CredentialTools {
  constructor(private readonly access: AccessApi) {}

  @Tool({
    name: 'list_credentials',
    effect: 'read',
    description: 'List door cards, PINs and mobile passes with their holders, never the numbers.',
    keywords: 'badge fob nfc keycard touch pass',
    rows: [
      'id',
      'type',
      'label',
      'user_id',
      'user_name',
      'user_type',
      'status',
      'issued_at',
      'expires_at',
    ],
  })
  async list(args: CredentialListArgs): Promise<ListResult> {
    return resultOf(await readCredentials(this.access.on(args.controller)));
  }

  @Tool({
    name: 'get_credential',
    effect: 'read',
    description: 'Show one door card, PIN or mobile pass, never its number.',
    keywords: 'badge nfc',
  })
  get(args: CredentialRef): Promise<Fields> {
    return findCredential(this.access.on(args.controller), args.credential_id);
  }

  @Tool({
    name: 'audit_expiring_credentials',
    effect: 'read',
    description:
      'Find door credentials that expire soon or already have. Those of a visitor end with the visit.',
    keywords: 'badge renewal running out',
  })
  async audit(args: ExpiryArgs, { now, mayRead }: ToolCall): Promise<Fields> {
    if (!mayRead('list_credentials')) return {};
    const { rows, gaps } = await readCredentials(this.access.on(args.controller));
    const wanted = rows.filter(({ type }) => ['', type].includes(args.credential_type));
    return { ...auditExpiry(wanted, now.getTime(), args.days_ahead), ...incompleteness(gaps) };
  }
}
