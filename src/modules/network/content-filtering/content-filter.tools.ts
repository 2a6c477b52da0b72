import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  ListArgs,
  Tool,
  WriteArgs,
} from '../../../index.js';
import { NetworkApi, NetworkArea } from '../core/index.js';
import { contentFilters } from './content-filters.js';

class DetailsArgs extends ControllerArgs {
  @Arg.text('Id or name') filter_id!: string;
}

class FilterRef extends WriteArgs {
  @Arg.text('Id or name') filter_id!: string;
}

class UpdateArgs extends FilterRef {
  @Arg.object('Fields as listed; a list replaces the stored one') updates!: Fields;
}

@NetworkArea('content_filtering', contentFilters)
export class ContentFilterTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_content_filters',
    effect: 'read',
    description: 'List DNS content filters with their categories, domains and whom they cover.',
    keywords: 'parental adult ad blocking safe search',
    rows: contentFilters.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(contentFilters);
  }

  @Tool({
    name: 'get_content_filter_details',
    effect: 'read',
    description: 'Show one DNS content filter in full.',
  })
  details(args: DetailsArgs): Promise<Fields> {
    return this.network.on(args.controller).get(contentFilters, args.filter_id);
  }

  @Tool({
    name: 'update_content_filter',
    effect: 'write',
    description:
      "Change a DNS content filter's categories, allowed or blocked domains, or whom it covers.",
    keywords: 'parental website blocklist',
  })
  update(args: UpdateArgs): Promise<Change> {
    return this.network
      .on(args.controller)
      .planUpdate(contentFilters, args.filter_id, args.updates);
  }

  @Tool({
    name: 'delete_content_filter',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a DNS content filter.',
  })
  delete(args: FilterRef): Promise<Change> {
    return this.network.on(args.controller).planDelete(contentFilters, args.filter_id);
  }
}
