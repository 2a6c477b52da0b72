import { uniq } from 'es-toolkit/array';
import { type Fields, parseMac, type RowNeeds } from '../../../../index.js';
import type { SiteApi } from '../api/site-api.js';

/** As many as go to a console at once. More would take longer than the whole list. */
const MAX_SINGLE_READS = 8;

/** The routes that give the same records, from the largest reply to the smallest. */
export interface ListRoutes {
  readonly all: (site: SiteApi) => Promise<Fields[]>;
  /** Every record, with only these fields. */
  readonly basic?: {
    readonly fields: readonly string[];
    readonly list: (site: SiteApi) => Promise<Fields[]>;
  };
  readonly byMac: (site: SiteApi, mac: string) => Promise<Fields | undefined>;
}

/** Reads a list by the cheapest route that has all that the call needs. */
export function readNeeded(
  site: SiteApi,
  { all, basic, byMac }: ListRoutes,
  needs: RowNeeds,
): Promise<Fields[]> {
  const macs = macsNeeded(needs);
  if (macs) {
    const reads = macs.map((mac) => byMac(site, mac));
    return Promise.all(reads).then((found) => found.filter((record) => record !== undefined));
  }
  const isEnough = basic && needs.fields?.every((field) => basic.fields.includes(field));
  return isEnough ? basic.list(site) : all(site);
}

/** The few MACs to which `where` limits a list, if it does. */
export function macsNeeded({ values }: RowNeeds): string[] | undefined {
  const macs = values.get('mac')?.map(parseMac);
  const areFew = macs && macs.length <= MAX_SINGLE_READS;
  return areFew && macs.every((mac) => mac !== undefined) ? uniq(macs) : undefined;
}
