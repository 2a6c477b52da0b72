import { describe, expect, it } from 'vitest';
import { useSite } from './site.js';

describe('the preview of a new WLAN', () => {
  const site = useSite();
  const preview = async (args: object) =>
    JSON.stringify(await site.run('create_wlan', { name: 'Event', dry_run: true, ...args }));

  it('warns of each guest setting that is off, on a guest network only', async () => {
    expect(await preview({ network_id: 'Guest' })).toMatch(/is_guest is off.*isolation is off/);
    const marked = await preview({ network_id: 'Guest', is_guest: true });
    expect(marked).toContain('isolation is off');
    expect(marked).not.toContain('is_guest is off');
    expect(await preview({ network_id: 'Staff' })).not.toContain(' is off');
  });
});
