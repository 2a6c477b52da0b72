import { Arg, ControllerArgs, type Fields, ListArgs, Period, Tool } from '../../../index.js';
import { AccessApi } from '../access-api.js';
import { AccessArea } from '../access-area.js';
import { type ListResult, resultOf } from '../listing.js';
import { findVisitor, readVisitors, visitorRow } from './visitors.js';

class VisitorRef extends ControllerArgs {
  @Arg.text('Id or full name') visitor_id!: string;
}

@Period('valid_from', { end: 'valid_until' })
class VisitorListArgs extends ListArgs {}

@AccessArea('visitors')
export class VisitorTools {
  constructor(private readonly access: AccessApi) {}

  @Tool({
    name: 'list_visitors',
    effect: 'read',
    description: 'List visitor passes for doors: who, their host, and from when until when.',
    keywords: 'guests contractors expected coming today',
    rows: [
      'id',
      'first_name',
      'last_name',
      'full_name',
      'email',
      'host_user_id',
      'valid_from',
      'valid_until',
      'status',
    ],
  })
  async list(args: VisitorListArgs): Promise<ListResult> {
    const { rows, gaps } = await readVisitors(this.access.on(args.controller));
    return resultOf({ rows: rows.map(visitorRow), gaps });
  }

  @Tool({
    name: 'get_visitor',
    effect: 'read',
    description: 'Show one visitor pass with its doors and schedule.',
    keywords: 'guest contractor',
  })
  get(args: VisitorRef): Promise<Fields> {
    return findVisitor(this.access.on(args.controller), args.visitor_id);
  }
}
