import { ConsoleError, type Fields, type Step, textOf, ToolError } from '../../../index.js';
import { fallbackOn } from '../../../internal.js';
import { type Command, highestFirst, type Site } from '../core/index.js';
import { deviceCommand } from '../devices/device-commands.js';
import { readWanLinks, type WanLink } from '../wan/wan-links.js';
import { groupOf, oneWan, wansNamed } from '../networks/vlans/wans.js';

export const speedTest: Command = {
  ...deviceCommand('trigger_speedtest', 'A speed test changes no setting.'),
  path: ({ after }: Step) => (after?.interface_name ? 'cmd/devmgr/speedtest' : 'cmd/devmgr'),
};

/** The WAN of this name, or else the one in use. */
export async function wanToTest(site: Site, name: string): Promise<WanLink | undefined> {
  const links = await readWanLinks(site);
  if (!name) return links.find((link) => link.in_use);
  const wan = await oneWan(site, name);
  const link = links.find(({ wan_networkgroup }) => wan_networkgroup === groupOf(wan));
  if (link?.ifname && !['offline', 'disabled'].includes(link.status)) return link;
  const state = link?.ifname ? link.status : 'on no port of the gateway';
  throw new ToolError('conflict', `The WAN '${textOf(wan.name)}' is ${state}.`);
}

/** Latest first. `wan` is null where the console does not say on which WAN a test ran. */
export async function readSpeedTests(site: Site, name: string, now: Date): Promise<Fields[]> {
  const wans = await wansNamed(site, '');
  const asked = name ? await oneWan(site, name) : undefined;
  const attributed = wans.length > 1 ? await testsByWan(site) : [];
  const tests = attributed.length > 0 ? attributed : await archivedTests(site, now);
  const rows = highestFirst(tests, 'time').map((test) => {
    const wan = wans.find((each) => wans.length === 1 || groupOf(each) === test.wan_networkgroup);
    return { xput_up: test.xput_upload, wan: wan?.name ?? test.wan_networkgroup ?? null, ...test };
  });
  if (asked && rows.length > 0 && rows.every(({ wan }) => wan === null)) {
    const advice = 'Leave wan_name out to see them all';
    throw new ToolError('unsupported', `This console does not name the WAN of a test. ${advice}.`);
  }
  return asked ? rows.filter(({ wan }) => wan === asked.name) : rows;
}

/** Empty where the route is missing or fails, since the archive has the same tests. */
async function testsByWan(site: Site): Promise<Fields[]> {
  const tests = await site.v2('speedtest').catch(fallbackOn(ConsoleError, []));
  return tests.map(({ download_mbps, upload_mbps, latency_ms, ...test }) => ({
    xput_download: download_mbps,
    xput_upload: upload_mbps,
    latency: latency_ms,
    ...test,
  }));
}

function archivedTests(site: Site, now: Date): Promise<Fields[]> {
  // The console leaves out every measurement that is not asked for by name.
  const attrs = ['time', 'xput_download', 'xput_upload', 'latency', 'server'];
  return site.classic('stat/report/archive.speedtest', { attrs, start: 0, end: now.getTime() });
}
