import { ConsoleError, type Fields, ListArgs, textOf, Tool } from '../../../../index.js';
import { NetworkApi, NetworkArea, valuesAt } from '../../core/index.js';

@NetworkArea('content_filtering')
export class RestrictionTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_content_filter_categories',
    effect: 'read',
    description: 'List the categories that a DNS content filter can block.',
    keywords: 'parental websites kinds types',
    rows: ['category'],
  })
  async listCategories(args: ListArgs): Promise<Fields[]> {
    const path = 'content-filtering/categories';
    const categories = await this.network.on(args.controller).read('v2', path);
    if (Array.isArray(categories)) return categories.map((category: unknown) => ({ category }));
    throw new ConsoleError(`The console's reply to ${path} holds no list.`);
  }

  @Tool({
    name: 'list_dpi_restrictions',
    effect: 'read',
    description: 'List the older per-application blocks and limits, with their groups.',
    keywords: 'deep packet inspection apps legacy',
    rows: [
      '_id',
      'name',
      'groups',
      'enabled',
      'blocked',
      'log',
      'apps',
      'cats',
      'qos_rate_max_down',
      'qos_rate_max_up',
    ],
  })
  async listRestrictions(args: ListArgs): Promise<Fields[]> {
    const site = this.network.on(args.controller);
    const [restrictions, groups] = await Promise.all([
      site.classic('rest/dpiapp'),
      site.classic('rest/dpigroup'),
    ]);
    return restrictions.map((restriction) => ({
      ...restriction,
      groups: groups
        .filter((group) => valuesAt(group, 'dpiapp_ids').includes(textOf(restriction._id)))
        .map(({ name }) => name),
    }));
  }
}
